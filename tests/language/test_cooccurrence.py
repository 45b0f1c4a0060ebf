import math

import pytest

from language.cooccurrence import PAIRS_PER_WORD, PSEUDO_COUNT, associations
from language.lexicon import dictionary


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    path = tmp_path / "corpus.txt"
    path.write_text("Hot soup.\n" * 30 + "Cold ice!\n" * 10)
    monkeypatch.setenv("LINGAUGE_CORPUS", str(path))


def test_pmi_is_counted_from_the_corpus_and_the_courses_own_english(corpus):
    pmi = associations(["hot", "soup", "cold", "ice"], ["cold ice"] * 10)
    expected = 30 * 30 / 50
    assert pmi.adjacent[0, 1] == pytest.approx(
        math.log((30 + PSEUDO_COUNT) / (expected + PSEUDO_COUNT))
    )
    assert pmi.adjacent[1, 0] == 0
    assert pmi.same_sentence[2, 3] == pmi.same_sentence[3, 2] > 0
    assert pmi.same_sentence[0, 3] == pmi.same_sentence[0, 0] == 0


def test_without_a_corpus_a_sparse_prior_stands_in():
    words = list(dictionary())[:3000]
    pmi, at = associations(words), words.index
    assert pmi.adjacent[at("united"), at("states")] > pmi.adjacent[at("states"), at("united")]
    assert pmi.same_sentence[at("king"), at("queen")] > pmi.same_sentence[at("king"), at("coffee")]
    assert (pmi.same_sentence != pmi.same_sentence.T).nnz == 0
    assert max(pmi.same_sentence.nnz, pmi.adjacent.nnz) <= PAIRS_PER_WORD * len(words)
