"""How like the foreign word a candidate looks and sounds."""

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.features.kinds import WordFeature
from comprehension.engine.vocabulary import COPY_ID


def orthographic(batch: Batch) -> np.ndarray:
    table = batch.vocabulary.table(lambda words: words.spelt_like(batch.spellings))
    table[:, COPY_ID] = 1
    return table


def pronunciation(batch: Batch) -> np.ndarray:
    table = batch.vocabulary.table(lambda words: words.sounding_like(batch.sounds))
    table[:, COPY_ID] = 1
    table[[not sound for sound in batch.sounds]] = 0  # A word with no known sound is like nothing.
    return table


def trigrams(batch: Batch) -> np.ndarray:
    return batch.vocabulary.table(lambda words: words.shared_trigrams(batch.spellings))


def aligned_sounds(batch: Batch) -> np.ndarray:
    table = batch.vocabulary.table(lambda words: words.aligned_sounds(batch.sounds))
    return table * batch.vocabulary.is_word


def first_sound(batch: Batch) -> np.ndarray:
    return batch.vocabulary.table(lambda words: words.same_first_sound(batch.sounds))


def length_gap(batch: Batch) -> np.ndarray:
    table = batch.vocabulary.table(lambda words: words.length_gap(batch.spellings))
    return table * batch.vocabulary.is_word


FEATURES = [
    WordFeature("orthographic", "cognate", orthographic, prior=3, scale=3, personal=True),
    WordFeature("pronunciation", "cognate", pronunciation, prior=2, scale=3, personal=True),
    WordFeature("trigrams", "likeness", trigrams, prior=2, scale=2),
    WordFeature("aligned_sounds", "likeness", aligned_sounds, prior=0.5, scale=0.5),
    WordFeature("first_sound", "likeness", first_sound, prior=0.5),
    WordFeature("length_gap", "likeness", length_gap, prior=-0.5),
]
