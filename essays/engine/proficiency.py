"""The `full` preset's measures, and the built-in prior: what it expects before any mark.

Everything is on the anchor essays' scale, so nothing here depends on which essays come together.
"""

import re
from itertools import product
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.error_rate import is_well_spelt
from essays.engine.measures import words_of


class Proficiency(NamedTuple):
    """In standard deviations from the mean anchor essay. Higher is better."""

    accuracy: float
    level: float
    variety: float
    length: float


_ANCHOR_MEANS = np.array([-0.37, 3.0, 7.9, 5.1])
_ANCHOR_DEVIATIONS = np.array([0.18, 1.2, 2.1, 0.72])
_PRIOR_WEIGHTS = np.array([0.5, 0.2, 0.15, 0.15])
# Of the root of each kind of mistake's rate, in the anchor essays.
_KIND_MEANS = np.array([0.085, 0.073, 0.16, 0.15, 0.27])
_KIND_DEVIATIONS = np.array([0.075, 0.045, 0.057, 0.068, 0.15])
_GRID = np.array(list(product((-1.2, -0.4, 0.4, 1.2), repeat=len(Proficiency._fields))))
_GRID_WIDTH = 1.0
_TWO_SENTENCES = re.compile(r"[.!?]\W*\w")
_LAYOUT_LIMITS = (15, 80, 10)  # More line breaks or commas than this earn nothing.


def proficiency(analysis: Analysis) -> Proficiency:
    words = words_of(analysis)
    # A misspelling is not a new word.
    vocabulary = sum(map(is_well_spelt, set(words)))
    raw = [
        -np.sqrt(mistake_rates(analysis).sum()),
        float(analysis.encoding.level),
        vocabulary / np.sqrt(max(len(words), 1)),  # Guiraud's index.
        np.log1p(len(words)),
    ]
    return Proficiency(*(raw - _ANCHOR_MEANS) / _ANCHOR_DEVIATIONS)


def prior(analysis: Analysis) -> np.ndarray:
    return np.atleast_1d(_PRIOR_WEIGHTS @ analysis.read(proficiency))


def mistake_rates(analysis: Analysis) -> np.ndarray:
    """The expected number of each `Mistake`, for each token."""
    chances = analysis.encoding.mistakes
    return chances.sum(axis=0, dtype=float) / max(len(chances), 1)


def style(analysis: Analysis) -> np.ndarray:
    return analysis.encoding.style


def accuracy_by_kind(analysis: Analysis) -> np.ndarray:
    """For each `Mistake`, in standard deviations from the mean anchor essay. Higher is better."""
    return (_KIND_MEANS - np.sqrt(mistake_rates(analysis))) / _KIND_DEVIATIONS


def profile(analysis: Analysis) -> np.ndarray:
    """Nearness to each point of a grid, so that a linear ranker can learn how measures combine.

    Faultless writing shows more in a long, varied essay than in three plain lines.
    """
    distances = ((_GRID - analysis.read(proficiency)) ** 2).sum(axis=1)
    nearness = np.exp(-(distances - distances.min()) / _GRID_WIDTH)
    return nearness / np.linalg.norm(nearness)


def disorder(analysis: Analysis) -> np.ndarray:
    """Short of a flag, looking scrambled is a sign of weak syntax."""
    return np.sqrt([float(analysis.encoding.scrambled), float(analysis.encoding.swapped)])


def layout(analysis: Analysis) -> np.ndarray:
    """Logarithms of the paragraphs, the tokens a sentence, and the commas in a hundred tokens."""
    tokens, sentences = max(len(analysis.tokens), 1), max(len(analysis.written_sentences), 1)
    # A line break after every sentence is not paragraphing.
    paragraphs = sum(bool(_TWO_SENTENCES.search(part)) for part in analysis.text.split("\n\n"))
    counts = [
        paragraphs,
        tokens / sentences,
        100 * analysis.tokens.count(",") / tokens,
    ]
    return np.log1p(np.minimum(counts, _LAYOUT_LIMITS))
