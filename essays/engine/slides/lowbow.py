"""The locally weighted bag of words (Lebanon et al. 2007): what is said where in a text."""

from collections.abc import Iterable

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.terms import Bag, keys_of

LOCATIONS = 3
WIDTH = 0.2  # The kernel's standard deviation, as a share of the text.


def of_words(analysis: Analysis) -> Bag:
    return _side_by_side(map(str.lower, analysis.tokens))


def of_tags(analysis: Analysis) -> Bag:
    return _side_by_side(analysis.tags)


def local_histograms(
    keys: np.ndarray, locations: int, width: float
) -> tuple[np.ndarray, np.ndarray]:
    """The different keys, and their shares around each of some evenly spaced locations.

    The text is stretched over [0, 1]. A token at t weighs exp(−(t − μ)² / 2σ²) at location μ.
    """
    distinct, columns = np.unique(keys, return_inverse=True)
    distances = _midpoints(len(keys)) - _midpoints(locations)[:, None]
    kernels = np.exp(-((distances / width) ** 2) / 2)
    kernels /= kernels.sum(axis=1, keepdims=True)
    return distinct, np.array([np.bincount(columns, kernel) for kernel in kernels])


def _side_by_side(symbols: Iterable[str]) -> Bag:
    """The histograms as one bag, in which a term has a key of its own at each location."""
    distinct, histograms = local_histograms(keys_of(symbols), LOCATIONS, WIDTH)
    located = distinct + np.arange(LOCATIONS, dtype=np.uint32)[:, None]
    keys, entries = np.unique(located.ravel(), return_inverse=True)
    return Bag(keys, np.bincount(entries, histograms.ravel()))


def _midpoints(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count
