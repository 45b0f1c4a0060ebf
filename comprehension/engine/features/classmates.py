"""What the rest of the class has guessed, here and at other words."""

import numpy as np

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.kinds import MarkFeature, SurpriseFeature, WordFeature

# The other features' opinion of a word is worth about this many classmates' guesses.
_CONCENTRATION = 15


def popular(batch: Batch) -> np.ndarray:
    """It is what people fall back on, so for the right answer it has a weight of its own."""
    return batch.apart_from_references(np.log1p(batch.popularity, dtype=np.float32))


def very_popular(batch: Batch) -> np.ndarray:
    """Lets popularity level off."""
    return batch.table(popular) ** 2


def popular_reference(batch: Batch) -> Marks:
    slots, words, _ = batch.references
    return batch.references.valued(np.log1p(batch.popularity[batch.row_of[slots], words]))


def class_taste(batch: Batch) -> np.ndarray:
    """Is it the kind of word that this class guesses, such as a food or a verb?"""
    return batch.apart_from_references(batch.by_fold(batch.habits.taste))


def guessed(batch: Batch, expected: np.ndarray) -> Marks:
    """log(1 + count / (α · expected share)). With weight 1, this is Dirichlet smoothing."""
    lift = np.log1p(batch.classmates.values / (_CONCENTRATION * expected.clip(min=1e-8)))
    return batch.classmates.valued(lift)


def guessed_at_all(batch: Batch) -> Marks:
    return batch.classmates.valued(np.ones(len(batch.classmates.slots)))


def guessed_often(batch: Batch) -> Marks:
    return batch.classmates.valued(np.log(batch.classmates.values))


def class_right(batch: Batch) -> Marks:
    """How many classmates were right, which sets how far the class's guesses count there."""
    counts = np.zeros((len(batch.slots), len(batch.vocabulary)), dtype=np.int32)
    counts[batch.classmates.slots, batch.classmates.words] = batch.classmates.values
    return batch.references.valued(np.log1p(counts[batch.references.slots, batch.references.words]))


def class_tried(batch: Batch) -> Marks:
    return batch.references.valued(np.log1p(batch.classmates_total[batch.references.slots]))


FEATURES = [
    WordFeature("popular", "popularity", popular, prior=0.5, scale=0.5),
    WordFeature("very_popular", "popularity", very_popular, scale=0.2),
    WordFeature("class_taste", "popularity", class_taste, prior=1, scale=3),
    MarkFeature("popular_reference", "popularity", popular_reference, scale=0.5),
    SurpriseFeature("guessed", "classmates", guessed, prior=1, scale=0.2),
    MarkFeature("guessed_at_all", "classmates", guessed_at_all, suggests=True),
    MarkFeature("guessed_often", "classmates", guessed_often, scale=0.3),
    MarkFeature("class_right", "classmates", class_right, scale=0.3),
    MarkFeature("class_tried", "classmates", class_tried, scale=0.3),
]
