"""The ranking SVM (Joachims 2002), solved in the primal by truncated Newton steps."""

from typing import Any

import numpy as np

from essays.engine.pairs import Pairs, Violations
from language.threads import one_thread

Matrix = Any  # A NumPy array or a SciPy sparse array, one row an essay.

_MAX_NEWTON_STEPS = 100
_MAX_HALVINGS = 30
_STEP_ACCURACY = 0.1
_SUFFICIENT_DECREASE = 1e-4


def objective(features: Matrix, marks: np.ndarray, cost: float, weights: np.ndarray) -> float:
    """½‖w‖² + cost · Σ max(0, 1 − w·(x_i − x_j))², over all pairs with mark_i > mark_j."""
    return _value(weights, Violations(Pairs(marks), features @ weights), cost)


def fit_ranker(
    features: Matrix,
    marks: np.ndarray,
    cost: float,
    *,
    prior: np.ndarray | None = None,
    start: np.ndarray | None = None,
    tolerance: float = 1e-4,
) -> np.ndarray:
    """The weights that minimise `objective`, to within the share `tolerance` of its value.

    With a `prior`, the first term is ½‖w − prior‖², and no marks give the prior itself.
    """
    pairs = Pairs(marks)
    prior = np.zeros(features.shape[1]) if prior is None else prior
    if pairs.count == 0:
        return prior
    with one_thread():
        return _minimise(features, pairs, cost, prior, prior if start is None else start, tolerance)


def _minimise(
    features: Matrix,
    pairs: Pairs,
    cost: float,
    prior: np.ndarray,
    weights: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    scores = _times(features, weights)
    violations = Violations(pairs, scores)
    for _ in range(_MAX_NEWTON_STEPS):
        moved = weights - prior
        value = _value(moved, violations, cost)
        gradient = moved + cost * _times(features.T, violations.gradient)
        # The objective is 1-strongly convex, so it lies within ‖g‖²/2 of its minimum.
        if gradient @ gradient / 2 <= tolerance * value:
            break
        step = _newton_step(features, violations, cost, gradient)
        score_step = _times(features, step)
        for size in 0.5 ** np.arange(_MAX_HALVINGS):
            violations = Violations(pairs, scores + size * score_step)
            required = value + _SUFFICIENT_DECREASE * size * (gradient @ step)
            if _value(moved + size * step, violations, cost) <= required:
                break
        else:
            break  # Rounding error hides whatever gain is left.
        weights, scores = weights + size * step, scores + size * score_step
    return weights


def _value(weights: np.ndarray, violations: Violations, cost: float) -> float:
    return float(weights @ weights / 2 + cost * violations.loss)


def _newton_step(
    features: Matrix, violations: Violations, cost: float, gradient: np.ndarray
) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, cg

    transposed = features.T

    def hessian_times(vector: np.ndarray) -> np.ndarray:
        differences = violations.differences(_times(features, vector))
        return vector + 2 * cost * _times(transposed, differences)

    hessian = LinearOperator((len(gradient),) * 2, hessian_times, dtype=float)
    step, _ = cg(hessian, -gradient, rtol=_STEP_ACCURACY)
    return step


def _times(matrix: Matrix, vector: np.ndarray) -> np.ndarray:
    # A float64 vector would have NumPy convert a float32 matrix, at every step.
    return (matrix @ vector.astype(np.result_type(matrix.dtype, np.float32))).astype(float)
