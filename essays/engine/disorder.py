"""Tells scrambled words and sentences from honest writing, however weak."""

import numpy as np

from essays.engine.analysis import Analysis

_SCRAMBLED_SHARE = 0.6


def has_scrambled_words(analysis: Analysis) -> bool:
    return bool(analysis.encoding.scrambled >= _SCRAMBLED_SHARE)


def has_scrambled_sentences(analysis: Analysis) -> bool:
    jolts = analysis.encoding.jolts.astype(float)
    return bool(jolts.sum() / np.sqrt(len(jolts)) - analysis.encoding.order.sum() > 8)
