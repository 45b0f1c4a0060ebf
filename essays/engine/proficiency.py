"""The `full` preset's measures, and the built-in prior: what it expects before any mark.

Everything is on the anchor essays' scale, so nothing here depends on which essays come together.
"""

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


_ANCHOR_MEANS = np.array([-0.33, 3.2, 7.0, 5.0])
_ANCHOR_DEVIATIONS = np.array([0.13, 1.1, 2.0, 0.65])
_PRIOR_WEIGHTS = np.array([0.5, 0.2, 0.15, 0.15])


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


def faults(analysis: Analysis) -> np.ndarray:
    return analysis.encoding.faults
