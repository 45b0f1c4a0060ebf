"""From features to marks: the ranker's weights with their calibration."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from essays.engine.calibration import Calibration
from essays.engine.folds import inner_splits
from essays.engine.groups import Block, FeatureGroup, prior_weights, side_by_side
from essays.engine.metrics import Numbers, spearman
from essays.engine.pairs import Pairs
from essays.engine.ranker import fit_ranker
from essays.engine.targets import MarkRange

# Shared out among the pairs, so that the loss grows with the essays and not with their square.
COST_PER_ESSAY = 0.1
_CLEARLY = 1.9  # Standard errors. Five marks in reverse order are enough.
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
        blocks: Mapping[FeatureGroup, Block],
        marks: np.ndarray,
        authors: np.ndarray,
        scale: MarkRange,
    ) -> Self:
        """Essays whose mark is NaN are left out."""
        features, prior = side_by_side(blocks), prior_weights(blocks)
        if not (marked := np.isfinite(marks)).all():
            features, marks, authors = features[marked], marks[marked], authors[marked]
        if runs_against(features @ prior.astype(features.dtype), marks):
            prior = -prior
        held_out_scores = np.zeros(len(marks))
        fold_weights: list[np.ndarray] = []
        for training, held_out in inner_splits(marks, authors, _CALIBRATION_FOLDS):
            weights = fit_ranker(
                features[training],
                marks[training],
                cost_of(marks[training]),
                prior=prior,
                tolerance=_CALIBRATION_TOLERANCE,
            )
            # Pairs fix no origin, so each ranker's is put at the mean of all the essays.
            scores = features @ weights.astype(features.dtype)
            held_out_scores[held_out] = scores[held_out] - scores.mean()
            fold_weights.append(weights)
        start = np.mean(fold_weights, axis=0)
        weights = fit_ranker(features, marks, cost_of(marks), prior=prior, start=start)
        held_out_scores += features.mean(axis=0) @ weights
        return cls(weights, Calibration.fit(held_out_scores, marks, scale))

    def score(self, blocks: Mapping[FeatureGroup, Block]) -> np.ndarray:
        return self.calibration.to_marks(row_products(side_by_side(blocks), self.weights))


def runs_against(scores: Numbers, marks: Numbers) -> bool:
    """Is it clear that higher marks mean weaker writing, as in a count of faults?"""
    return (spearman(marks, scores) or 0) * np.sqrt(max(len(marks) - 1, 0)) < -_CLEARLY


def cost_of(marks: np.ndarray) -> float:
    return COST_PER_ESSAY * len(marks) / max(Pairs(marks).count, 1)


def row_products(features: Block, weights: np.ndarray) -> np.ndarray:
    """`features @ weights`, but BLAS rounds by a row's position, and equal essays must tie."""
    return (features * weights).sum(axis=1)
