"""Features that are a few numbers read straight off one essay."""

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import root_shares

_LONGEST_WORD = 13


def words_of(analysis: Analysis) -> list[str]:
    """The lower-case tokens that are made of letters."""
    return [token.lower() for token in analysis.tokens if token.isalpha()]


def script_length(analysis: Analysis) -> np.ndarray:
    """The logarithm of the number of words, and of different words."""
    words = words_of(analysis)
    return np.log1p([len(words), len(set(words))])


def word_length(analysis: Analysis) -> np.ndarray:
    """Mean letters a word, over all words and over different words."""
    words = words_of(analysis)
    if not words:
        return np.zeros(2)
    return np.array([sum(map(len, some)) / len(some) for some in (words, set(words))])


def word_length_distribution(analysis: Analysis) -> np.ndarray:
    """How many of the words have 1, 2, ... letters. The last column takes all longer ones too."""
    columns = [min(len(word), _LONGEST_WORD) - 1 for word in words_of(analysis)]
    return root_shares(columns, _LONGEST_WORD, len(columns))


def relation_distances(analysis: Analysis) -> np.ndarray:
    """Tokens between a word and its head: the mean, a sentence's mean longest, and the longest.

    Each is given as log(1 + distance). Punctuation and roots stand in no relation.
    """
    if not analysis.tokens:
        return np.zeros(3)
    distances = np.abs(np.array(analysis.heads) - np.arange(len(analysis.heads)))
    distances[[label == "punct" for label in analysis.labels]] = 0
    longest = np.maximum.reduceat(distances, [start for start, _ in analysis.sentences])
    mean = distances.sum() / max(np.count_nonzero(distances), 1)
    return np.log1p([mean, longest.mean(), longest.max()])
