import pytest

from language.cache import cached_folder
from language.lexicon import (
    RAREST_FREQUENCY,
    frequency,
    in_english_letters,
    is_offensive,
    nearest_word,
    words_in,
)
from language.vectors import best_similarity, unit_vectors


def test_words_are_folded_and_keep_their_inner_punctuation():
    assert words_in("“Don’t” — my T-shirt, Bu\u0308cher!") == ["don't", "my", "t-shirt", "bücher"]
    assert words_in("किताब।") == ["किताब"]


def test_the_nearest_word_is_within_the_edit_limit():
    assert nearest_word("elephnat", 2) == "elephant"
    assert nearest_word("qzxqzxqzx", 2) is None


def test_frequency_follows_the_language():
    assert frequency("Der", "de-AT") > frequency("Straße", "de") > RAREST_FREQUENCY
    assert frequency("der", "tlh") == RAREST_FREQUENCY


def test_innocent_words_are_not_offensive():
    assert is_offensive("bullshit")
    assert not any(map(is_offensive, ["class", "grape", "title", "analysis", "document"]))


def test_vectors_keep_the_papers_scale_of_similarity():
    assert (
        best_similarity(["politics"], ["government"]) > 0.4 > best_similarity(["refugee"], ["soil"])
    )
    assert not unit_vectors(["qzxqzxqzx"]).any()


def test_a_build_that_breaks_off_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("LINGAUGE_CACHE", str(tmp_path))

    def break_off(folder):
        (folder / "half").touch()
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        cached_folder("thing", break_off)
    folder = cached_folder("thing", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_latin_letters_are_made_plain_and_other_scripts_left_out():
    words = ["Łódź", "smør", "Straße", "cœur", "дом"]
    assert list(map(in_english_letters, words)) == ["lodz", "smor", "strasse", "coeur", ""]
