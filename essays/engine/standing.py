"""Orders essays when there are no marks, by counts whose direction is not in doubt."""

from collections.abc import Sequence

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.error_rate import error_rates, is_well_spelt
from essays.engine.measures import words_of
from language.lexicon import frequency

_MAX_DEVIATIONS = 4.0


def standing(analyses: Sequence[Analysis]) -> np.ndarray:
    """Each essay's place among these essays: higher is better, and about 0 is typical.

    It is the plain mean of five standardised counts. Nothing in it is fitted, and it is not a mark.
    """
    if len(analyses) == 0:
        return np.zeros(0)
    counts = np.array([_signed_counts(analysis) for analysis in analyses])
    # Medians and absolute deviations, so that one blank page does not flatten everyone else.
    centred = counts - np.median(counts, axis=0)
    spread = np.abs(centred).mean(axis=0).clip(min=1e-9)
    return (centred / spread).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS).mean(axis=1)


def _signed_counts(analysis: Analysis) -> list[float]:
    words = words_of(analysis)
    # A misspelling is neither a rare word nor a new one.
    vocabulary = sorted(filter(is_well_spelt, set(words)))
    rarities = -np.log([frequency(word, "en") for word in vocabulary])
    errors = error_rates(analysis)
    length = np.log1p(len(words))
    rarity = rarities.sum() / max(len(vocabulary), 1)
    variety = len(vocabulary) / np.sqrt(max(len(words), 1))  # Guiraud's index.
    return [length, rarity, variety, -errors.misspelt, -errors.odd]
