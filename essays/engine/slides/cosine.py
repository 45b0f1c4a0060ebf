"""Coherence as the overlap of adjacent sentences: the slides' equations 1 and 2."""

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.slides import sentence_bags
from essays.engine.slides.sentence_bags import SentenceBags, cells_of
from essays.engine.terms import positions_in


def lemma_cosine(analysis: Analysis) -> np.ndarray:
    return _coherence(sentence_bags.of_lemmas(analysis))


def pos_cosine(analysis: Analysis) -> np.ndarray:
    return _coherence(sentence_bags.of_tags(analysis))


def _coherence(bags: SentenceBags) -> np.ndarray:
    """The mean of s_i · s_{i+1} / (‖s_i‖ ‖s_{i+1}‖), which needs two sentences."""
    lengths = np.sqrt(np.bincount(bags.sentences, bags.counts**2))
    if len(lengths) < 2:
        return np.array([np.nan])
    units = bags.counts / lengths[bags.sentences]
    in_next = positions_in(
        cells_of(bags.sentences, bags.keys), cells_of(bags.sentences + 1, bags.keys)
    )
    return np.array([(units * units[in_next])[in_next >= 0].sum() / (len(lengths) - 1)])
