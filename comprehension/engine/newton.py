"""Newton's method for shared weights plus a set for each learner.

A point is a matrix. Row 0 is the shared set, and each other row is what one learner adds to it. Row
0's likelihood is that of the guesses with no learner. The Hessian is block-arrow, so a step takes
time in proportion to the number of learners.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_MOST_PASSES = 60
# In units of a weight's scale. Far from the optimum a softmax is flat, and a step would overshoot.
_LONGEST_STEP = 3.0
# A step that fails even at this share of its length is lost in rounding.
_SHORTEST_SHARE = 0.01
# A step that promises more than this many times the tolerance changes the curvature.
_FAR = 100


class Derivatives(NamedTuple):
    value: float
    gradient: np.ndarray
    # The negated Hessian.
    curvature: np.ndarray | None = None


# Takes each row's total weights, and whether to give curvature. Its arrays are by row.
Objective = Callable[[np.ndarray, bool], Derivatives]


class Penalty(NamedTuple):
    """shared · |(row 0 - centre) / scales|² + own · Σ |row / scales|²."""

    centre: np.ndarray
    scales: np.ndarray
    shared: float
    own: float
    # The numbers of the weights that may move: in row 0, and in the others.
    free: np.ndarray
    personal: np.ndarray

    def value(self, point: np.ndarray) -> float:
        shared, own = (point[0] - self.centre) / self.scales, point[1:] / self.scales
        return self.shared * shared @ shared + self.own * (own**2).sum()


def totals(point: np.ndarray) -> np.ndarray:
    return np.vstack([point[0], point[0] + point[1:]])


def maximise(
    objective: Objective, point: np.ndarray, penalty: Penalty, tolerance: float
) -> tuple[np.ndarray, np.ndarray, Derivatives]:
    """Until a step promises less than `tolerance`.

    Returns the optimum, and the last point that was evaluated with its derivatives.
    """
    found, length = objective(totals(point), True), 1.0
    for _ in range(_MOST_PASSES):
        step, promise = _step(point, found, penalty)
        if promise < tolerance or length < _SHORTEST_SHARE:
            return point + length * step, point, found
        trial = point + length * step
        tried = objective(totals(trial), promise > _FAR * tolerance)
        if tried.value - penalty.value(trial) > found.value - penalty.value(point):
            curvature = found.curvature if tried.curvature is None else tried.curvature
            point, found, length = trial, tried._replace(curvature=curvature), min(2 * length, 1)
        else:
            length /= 3
    return point, point, found


def _step(point: np.ndarray, found: Derivatives, penalty: Penalty) -> tuple[np.ndarray, float]:
    """The step, and how much it promises."""
    assert found.curvature is not None
    free, personal, pulls = penalty.free, penalty.personal, 2 / penalty.scales**2
    slopes = found.gradient - penalty.own * pulls * point
    slopes[0] = found.gradient.sum(axis=0) - penalty.shared * pulls * (point[0] - penalty.centre)
    own_slopes = slopes[1:, personal, None]

    # Each learner's block is eliminated by itself.
    cross = found.curvature[1:, personal]
    inverses = np.linalg.inv(cross[:, :, personal] + np.diag(penalty.own * pulls[personal]))
    cross = cross[:, :, free]
    weighted = (inverses @ cross).reshape(-1, len(free))
    shared_block = found.curvature.sum(axis=0) + np.diag(penalty.shared * pulls)
    shared = np.linalg.solve(
        shared_block[np.ix_(free, free)] - cross.reshape(-1, len(free)).T @ weighted,
        slopes[0, free] - own_slopes.reshape(-1) @ weighted,
    )
    step = np.zeros_like(point)
    step[0, free] = shared
    step[1:, personal] = (inverses @ (own_slopes - cross @ shared[:, None]))[:, :, 0]
    promise = float((step * slopes).sum()) / 2
    overshoots = np.abs(step / penalty.scales).max(axis=1, keepdims=True) / _LONGEST_STEP
    return step / overshoots.clip(min=max(overshoots[0, 0], 1)), promise
