"""From features to marks: the ranker's weights with their calibration."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from essays.engine.calibration import Calibration
from essays.engine.folds import inner_splits
from essays.engine.groups import Block
from essays.engine.pairs import Pairs
from essays.engine.ranker import Matrix, fit_ranker

# Shared out among the pairs, so that the loss grows with the essays and not with their square.
COST_PER_ESSAY = 0.1
_CALIBRATION_FOLDS = 5
# The folds' rankers only set the slope of a line.
_CALIBRATION_TOLERANCE = 1e-2


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: np.ndarray
    calibration: Calibration

    @classmethod
    def fit(
        cls,
        blocks: Iterable[Block],
        marks: np.ndarray,
        authors: np.ndarray,
        bounds: tuple[float, float],
    ) -> Self:
        features = _side_by_side(blocks)
        held_out_scores = np.zeros(len(marks))
        fold_weights = []
        for training, held_out in inner_splits(marks, authors, _CALIBRATION_FOLDS):
            cost = _cost(marks[training])
            weights = fit_ranker(
                features[training], marks[training], cost, tolerance=_CALIBRATION_TOLERANCE
            )
            # Pairs fix no origin, so each ranker's is put at the mean of all the essays.
            scores = features @ weights
            held_out_scores[held_out] = scores[held_out] - scores.mean()
            fold_weights.append(weights)
        weights = fit_ranker(features, marks, _cost(marks), start=np.mean(fold_weights, axis=0))
        held_out_scores += (features @ weights).mean()
        return cls(weights, Calibration.fit(held_out_scores, marks, bounds))

    def score(self, blocks: Iterable[Block]) -> np.ndarray:
        return self.calibration.to_marks(_side_by_side(blocks) @ self.weights)


def _cost(marks: np.ndarray) -> float:
    return COST_PER_ESSAY * len(marks) / max(Pairs(marks).count, 1)


def _side_by_side(blocks: Iterable[Block]) -> Matrix:
    from scipy.sparse import csr_array, hstack

    return hstack([csr_array(block) for block in blocks], format="csr")
