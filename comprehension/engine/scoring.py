"""A batch's features, as scores for every candidate or as values at chosen cells."""

from collections.abc import Sequence

import numpy as np

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.kinds import (
    Feature,
    MarkFeature,
    PairFeature,
    SurpriseFeature,
    WordFeature,
)


class LocalFeatures:
    """All but the factors between two slots."""

    def __init__(
        self, batch: Batch, features: Sequence[Feature], baseline: np.ndarray | None = None
    ) -> None:
        """`baseline` weighs the features for a typical learner who first meets a word."""
        self.batch, self._width = batch, len(features)
        tables = {n: f.table for n, f in enumerate(features) if isinstance(f, WordFeature)}
        self._tabled = list(tables)
        # Foreign words by features by candidates.
        shape = len(batch.foreign_words), len(tables), len(batch.vocabulary)
        self._tables = np.empty(shape, dtype=np.float32)
        for row, table in enumerate(tables.values()):
            self._tables[:, row] = batch.table(table)

        self.is_candidate = (batch.vocabulary.is_core | (batch.popularity > 0))[batch.row_of]
        right = batch.marks([(w, 1) for w in (*s.reference, *s.meaning)] for s in batch.slots)
        self.is_candidate[right.slots, right.words] = True
        self._marked: list[tuple[int, np.ndarray, np.ndarray]] = []
        for number, feature in enumerate(features):
            if isinstance(feature, MarkFeature):
                cells = self._add(number, feature.marks(batch))
                if feature.suggests:
                    self.is_candidate.reshape(-1)[cells] = True
        self._barred = np.where(self.is_candidate, np.float32(0), np.float32(-np.inf))

        surprises = {n: f for n, f in enumerate(features) if isinstance(f, SurpriseFeature)}
        if surprises and baseline is not None and len(batch.classmates.slots):
            expected = softmax(self.scores(baseline))[
                batch.classmates.slots, batch.classmates.words
            ]
            for number, feature in surprises.items():
                self._add(number, feature.marks(batch, expected))

    def _add(self, number: int, marks: Marks) -> np.ndarray:
        cells = marks.slots * len(self.batch.vocabulary) + marks.words
        if len(cells):
            self._marked.append((number, cells, marks.values.astype(np.float32, copy=False)))
        return cells

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """θ·φ, slots by candidates. It is -∞ where a word is no candidate."""
        weights = weights.astype(np.float32)
        scores = (weights[self._tabled] @ self._tables)[self.batch.row_of]
        for number, cells, values in self._marked:
            if weights[number]:
                np.add.at(scores.reshape(-1), cells, weights[number] * values)
        scores += self._barred
        return scores

    def at(self, slots: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Cells by features."""
        found = np.zeros((len(slots), self._width), dtype=np.float32)
        found[:, self._tabled] = self._tables[self.batch.row_of[slots], :, words]
        number_of = np.zeros(self.is_candidate.size, dtype=np.int32)
        number_of[slots * len(self.batch.vocabulary) + words] = np.arange(1, len(slots) + 1)
        for column, cells, values in self._marked:
            found[:, column] = np.bincount(number_of[cells], values, len(slots) + 1)[1:]
        return found


def softmax(scores: np.ndarray) -> np.ndarray:
    """Each row's distribution. Overwrites `scores`."""
    scores -= scores.max(axis=1, keepdims=True)
    return normalised(np.exp(scores, out=scores))


def normalised(rows: np.ndarray) -> np.ndarray:
    rows *= 1 / rows.sum(axis=1, keepdims=True)
    return rows


def pair_columns(features: Sequence[Feature]) -> list[int]:
    """Where PMI and PMI₁ are among the features."""
    return [number for number, feature in enumerate(features) if isinstance(feature, PairFeature)]
