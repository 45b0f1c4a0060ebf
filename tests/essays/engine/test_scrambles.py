import re

import pytest
from numpy.random import default_rng

from essays.engine.analysis import analyse
from essays.engine.probing.scrambles import WORD_SCRAMBLES, scramble_sentences
from language.lexicon import words_in
from tests.essays.engine.gaming import ESSAY

SCRAMBLES = WORD_SCRAMBLES | {"sentences": scramble_sentences}
TIDY = [name for name in WORD_SCRAMBLES if re.search("tidied|parts of speech", name)]


@pytest.fixture(scope="module")
def essay():
    return next(analyse([ESSAY]))


def scrambled(name, text):
    return SCRAMBLES[name](next(analyse([text])), default_rng(0))


def sentences_in(text):
    return re.split(r"(?<=\.)\s+", text)


@pytest.mark.parametrize("name", SCRAMBLES)
def test_a_scramble_only_reorders_and_its_seed_decides_how(name, essay):
    text, again, other = (SCRAMBLES[name](essay, default_rng(seed)) for seed in (0, 0, 1))
    assert ESSAY != text == again != other
    assert sorted(words_in(text)) == sorted(words_in(ESSAY))


@pytest.mark.parametrize("name", SCRAMBLES)
def test_odd_texts_can_be_scrambled(name, oddities):
    for analysis in oddities:
        text = SCRAMBLES[name](analysis, default_rng(0))
        assert sorted(words_in(text)) == sorted(words_in(analysis.text))


@pytest.mark.parametrize("name", WORD_SCRAMBLES)
def test_paragraphs_keep_their_numbers_of_words(name, essay):
    text = SCRAMBLES[name](essay, default_rng(0))
    assert re.sub(r"\S+", "x", text) == re.sub(r"\S+", "x", ESSAY)


@pytest.mark.parametrize("name", TIDY)
def test_a_tidy_scramble_leaves_punctuation_and_capitals_in_place(name, essay):
    text = SCRAMBLES[name](essay, default_rng(0))
    assert re.sub(r"\w+", "x", text) == re.sub(r"\w+", "x", ESSAY)
    assert all(sentence[0].isupper() for sentence in sentences_in(text))
    assert set(re.findall(r"(?<=[\w,] )[A-Z]\w*", text)) <= {"I"}


def test_bigrams_move_whole_and_within_their_sentence():
    text = scrambled("bigrams in sentences, tidied", "We don't like rain. My dog loves it.")
    assert text == "Like rain we don't. Loves it my dog."


def test_words_are_swapped_with_others_of_their_part_of_speech():
    text = scrambled("parts of speech in sentences", "The old man bought a red car.")
    assert text == "A red car bought the old man."


def test_sentences_move_whole_and_paragraphs_keep_their_numbers_of_them(essay):
    text = scramble_sentences(essay, default_rng(0))
    assert sorted(sentences_in(text)) == sorted(sentences_in(ESSAY))
    assert [paragraph.count(".") for paragraph in text.split("\n\n")] == [2, 3, 1]
