"""What the learner may know of the right answer from outside the game."""

import numpy as np

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.kinds import MarkFeature, WordFeature
from comprehension.engine.features.likeness import orthographic, pronunciation
from comprehension.engine.normalisation import COPY
from comprehension.engine.vocabulary import OTHER


def meaning(batch: Batch) -> np.ndarray:
    """Cosine with the reference, for the words that are not the reference."""
    meanings = [word.meaning for word in batch.foreign_words]
    table = batch.vocabulary.table(lambda words: words.meaning_like(meanings))
    return batch.apart_from_references(table)


def reference_filler(batch: Batch) -> Marks:
    """The function words of a longer reference."""
    return batch.marks(
        [(word, 1) for word in slot.reference if word not in slot.meaning] for slot in batch.slots
    )


FEATURES = [
    MarkFeature(
        "reference", "reference", lambda b: b.references, prior=6, scale=1.5, personal=True
    ),
    # The right answer and a look-alike are two ways to the same word, so their pulls do not add.
    MarkFeature(
        "reference_spelling",
        "reference_likeness",
        lambda batch: batch.times(batch.references, orthographic),
        prior=-1,
        scale=2,
    ),
    MarkFeature(
        "reference_sound",
        "reference_likeness",
        lambda batch: batch.times(batch.references, pronunciation),
        prior=-1,
        scale=2,
    ),
    MarkFeature("reference_filler", "reference", reference_filler, scale=2),
    WordFeature("meaning", "reference", meaning, prior=1, scale=2),
    MarkFeature("copy", "symbols", lambda b: b.on_symbol(COPY), prior=1, scale=2, personal=True),
    MarkFeature("other", "symbols", lambda b: b.on_symbol(OTHER), suggests=True, prior=7, scale=2),
]
