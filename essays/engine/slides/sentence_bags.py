"""Each sentence of an essay as a bag of words, lemmas or tags."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.terms import keys_of


class SentenceBags(NamedTuple):
    """One entry for each different term of each sentence, ordered by sentence and then by key."""

    sentences: np.ndarray
    keys: np.ndarray
    counts: np.ndarray


def of_words(analysis: Analysis) -> SentenceBags:
    return _bags(map(str.lower, analysis.tokens), analysis)


def of_lemmas(analysis: Analysis) -> SentenceBags:
    return _bags(analysis.lemmas, analysis)


def of_tags(analysis: Analysis) -> SentenceBags:
    return _bags(analysis.tags, analysis)


def cells_of(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """One number for each pair, which sorts by row and then by column."""
    return rows.astype(np.int64) << 32 | columns


def _bags(symbols: Iterable[str], analysis: Analysis) -> SentenceBags:
    lengths = [end - start for start, end in analysis.sentences]
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    cells, counts = np.unique(cells_of(sentences, keys_of(symbols)), return_counts=True)
    return SentenceBags(cells >> 32, cells.astype(np.uint32), counts.astype(np.float32))
