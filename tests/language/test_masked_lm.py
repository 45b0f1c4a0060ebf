import numpy as np
import pytest

from language.downloads import DownloadError
from language.lexicon import dictionary
from language.masked_lm import cache_key, fill_gaps, fillers_from


def likeliest(*sentence):
    [(_, fillers)] = fill_gaps([sentence])
    words = list(dictionary())
    return [[words[rank] for rank in gap["rank"][:5]] for gap in fillers]


def test_each_gap_gets_its_own_words_in_lower_case():
    city, drink = likeliest("The capital of France is", "and I drink a cup of", "there.")
    assert (city[0], "coffee" in drink) == ("paris", True)


def test_a_sentence_reads_the_same_alone_as_in_a_batch_and_survives_storage():
    sentences = [("I eat an", "."), ("We", "to the", ""), ("She has a very small", ".")]
    for index, fillers in fill_gaps(sentences):
        [(_, alone)] = fill_gaps([sentences[index]])
        stored = fillers_from(fillers.tobytes(), sentences[index])
        assert np.array_equal(stored["rank"][:, :5], alone["rank"][:, :5])
        assert stored["log_chance"] == pytest.approx(alone["log_chance"], abs=0.02)


def test_a_typed_mask_is_text_and_a_long_context_keeps_what_is_near_the_gap():
    assert len(likeliest("A <mask> and a", ".")) == 1
    assert "paris" in likeliest("家 " * 400 + "The capital of France is", ".")[0]


def test_another_encoder_has_its_own_keys_and_a_missing_one_is_named(monkeypatch, tmp_path):
    before = cache_key(("a", "b"))
    monkeypatch.setenv("LINGAUGE_ENCODER", str(tmp_path))
    assert cache_key(("a", "b")) != before
    with pytest.raises(DownloadError, match="LINGAUGE_ENCODER"):
        likeliest("a", "b")
