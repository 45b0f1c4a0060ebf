"""Tells scrambled words and sentences from honest writing, however weak."""

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.probing.mistakes import Mistake
from essays.engine.proficiency import mistake_rates, proficiency

_SCRAMBLED_LIMIT = 0.9
_SWAPPED_LIMIT = 0.95
_SENTENCES_LIMIT = 3.5


def has_scrambled_words(analysis: Analysis) -> bool:
    """A beginner's words can be as jumbled, but then they are also misspelt and misinflected."""
    rates = np.sqrt(analysis.read(mistake_rates))
    unlike_a_beginner = rates[Mistake.WORDING] - rates[Mistake.SPELLING] - rates[Mistake.WORD_FORM]
    excesses = (
        float(analysis.encoding.scrambled) - _SCRAMBLED_LIMIT,
        float(analysis.encoding.swapped) - _SWAPPED_LIMIT,
    )
    return bool(max(excesses) + 2 * unlike_a_beginner > 0)


def has_scrambled_sentences(analysis: Analysis) -> bool:
    # A mistake jolts the encoder too, so a faulty essay needs more.
    return analysis.read(proficiency).accuracy - evidence_of_order(analysis) > _SENTENCES_LIMIT


def evidence_of_order(analysis: Analysis) -> float:
    """Each sign of an order counts for it, and jolts between sentences against. 0 is no telling."""
    jolts = analysis.encoding.jolts.astype(float)
    placement, close_in_style, close_in_topic = analysis.encoding.order.astype(float)
    root = np.sqrt(max(len(jolts), 1))
    # The encoder blends neighbours, so that even a shuffle looks the closer the longer it is.
    return float(placement + (close_in_style - root + close_in_topic - jolts.sum() / root) / 2)
