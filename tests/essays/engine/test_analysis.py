import subprocess
import sys
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays.engine import analysis
from essays.engine.analysis import Analysis, analyse, analysis_key
from essays.engine.gaming.padding import trim
from essays.engine.parsing import normalise
from essays.engine.size import MAX_ESSAY_CHARACTERS
from tests.essays.engine.corpus import parse

LETTER = 'Dear Sam,\n\nI don\'t like "soup". Cats chased mice.'


def test_worked_example():
    essay = parse("My day\nThe dog barked. Children ran home.")
    assert essay.tokens == (
        "My",
        "day",
        "The",
        "dog",
        "barked",
        ".",
        "Children",
        "ran",
        "home",
        ".",
    )
    assert essay.sentences == ((0, 2), (2, 6), (6, 10))
    assert essay.paragraphs == ((0, 2), (2, 10))
    assert essay.lemmas[6:8] == ("child", "run")
    assert (essay.tags[3], essay.labels[3], essay.heads[3:5]) == ("NN", "nsubj", (4, 4))


@pytest.mark.parametrize(
    "typed",
    [
        LETTER.replace("\n", "\r\n"),
        LETTER.replace("\n", "\r"),
        LETTER.replace("\n\n", " \n"),
        LETTER.replace(" ", "\xa0"),
        LETTER.replace(" ", "  "),
        LETTER.replace(" like", "\nlike"),
        LETTER.replace("'", "’").replace('"soup"', "“soup”"),
        f"\ufeff {LETTER}\n\n",
    ],
)
def test_the_editor_makes_no_difference(typed):
    assert parse(typed) == parse(LETTER)
    assert analysis_key(typed) == analysis_key(LETTER)


def test_the_key_follows_the_words_and_the_encoder(monkeypatch):
    key = analysis_key(LETTER)
    assert key != analysis_key(LETTER.lower())
    monkeypatch.setenv("LINGAUGE_ENCODER", "another")
    assert key != analysis_key(LETTER)


def test_order_is_kept_across_batches_and_blank_texts():
    texts = [f"Essay {number}." if number % 3 else "" for number in range(70)]
    assert [essay.text for essay in analyse(texts)] == texts


def test_texts_are_read_lazily():
    assert next(analyse(repeat("Again."))).tokens == ("Again", ".")


def test_an_unbroken_run_is_cut_before_it_reaches_the_tokeniser():
    assert [len(run) for run in parse("!" * 250).text.split()] == [100, 100, 50]


def test_an_overlong_text_is_refused():
    with pytest.raises(ValueError, match="at most 50,000 characters"):
        trim("a" * (MAX_ESSAY_CHARACTERS + 1))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=60) | st.text("aB.,’ \n\r\xa0", max_size=30))
def test_any_text_is_covered_and_survives_storage(text):
    essay = parse(text)
    assert essay.text == normalise(text)
    assert tuple(essay.text[start:end] for start, end in essay.offsets) == essay.tokens
    for spans in (essay.sentences, essay.paragraphs):
        assert [i for span in spans for i in range(*span)] == list(range(len(essay.tokens)))
    assert len(essay.encoding.mistakes) == len(essay.tokens)
    assert len(essay.encoding.jolts) == len(essay.written_sentences)
    stored = Analysis.from_bytes(essay.to_bytes())
    assert stored == essay
    assert all(map(np.array_equal, stored.encoding, essay.encoding))


def test_damaged_or_outdated_bytes_are_refused(monkeypatch):
    stored = parse(LETTER).to_bytes()
    with pytest.raises(ValueError, match="not a stored analysis"):
        Analysis.from_bytes(stored[:-5])
    monkeypatch.setenv("LINGAUGE_ENCODER", "another")
    with pytest.raises(ValueError, match="/another/"):
        Analysis.from_bytes(stored)


def test_importing_the_engine_loads_no_slow_library():
    script = "import sys, essays.engine.evaluation, essays.engine.appraisal; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], text=True, cwd=Path(analysis.__file__).parents[2]
    )
    assert not {"spacy", "sklearn", "scipy", "numba", "wordfreq", "torch", "django"} & set(
        loaded.split()
    )


def test_a_reading_is_made_once_and_is_not_stored():
    essay, calls = parse("The dog barked."), []
    stored = essay.to_bytes()

    def count_tokens(analysis):
        calls.append(analysis)
        return len(analysis.tokens)

    assert [essay.read(count_tokens), essay.read(count_tokens)] == [4, 4]
    assert calls == [essay]
    assert essay.to_bytes() == stored
