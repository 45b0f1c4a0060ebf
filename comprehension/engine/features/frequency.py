"""Which words come to mind at all."""

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.features.kinds import WordFeature

# Below this rank, a word's being commoner still need not make it a likelier guess.
_EVERYDAY_WORDS = 1_000
_USUAL_LENGTH = 6


def frequency(batch: Batch) -> np.ndarray:
    """By Zipf's law, log frequency is minus log rank."""
    return _log_commonness(batch).clip(max=0)


def commonest(batch: Batch) -> np.ndarray:
    return _log_commonness(batch).clip(min=0)


def length(batch: Batch) -> np.ndarray:
    log_lengths = batch.vocabulary.table(lambda words: words.log_lengths)
    return (log_lengths - np.float32(np.log(_USUAL_LENGTH))) * batch.vocabulary.is_word


def inflected(batch: Batch) -> np.ndarray:
    return batch.vocabulary.table(lambda words: words.inflected)


def _log_commonness(batch: Batch) -> np.ndarray:
    ranks = batch.vocabulary.table(lambda words: words.ranks)
    return np.log(_EVERYDAY_WORDS / (ranks + 1), dtype=np.float32) * batch.vocabulary.is_word


FEATURES = [
    WordFeature("frequency", "frequency", frequency, prior=0.7, scale=0.4, personal=True),
    WordFeature("commonest", "frequency", commonest, prior=0.3, scale=0.4),
    WordFeature("length", "frequency", length),
    WordFeature("inflected", "frequency", inflected, prior=-0.3),
]
