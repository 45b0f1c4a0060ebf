"""Newton's method for shared weights plus a set for each learner.

Weights are a matrix. Row 0 is the shared set, and each other row is a learner's total: shared plus
their own. Each row has a log-likelihood that depends on that row alone, and only the penalty
λ(|row 0|² + Σ|row - row 0|²) ties them. So each row keeps its own step size, and a row that has
settled is not evaluated again.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_MAX_PASSES = 30
# Far from the optimum a softmax is nearly flat, and a full step would overshoot.
_MAX_STEP = 3.0


class Derivatives(NamedTuple):
    value: float
    gradient: np.ndarray
    # The negated Hessian, where it is cheap to have.
    curvature: np.ndarray | None = None


# Takes the weights and the rows to evaluate, and gives each of those rows with its derivatives.
Objective = Callable[[np.ndarray, np.ndarray], Iterable[tuple[int, Derivatives]]]


@dataclass
class Newton:
    weights: np.ndarray
    regularisation: float
    # A row has settled when a step promises it less than this.
    tolerances: np.ndarray

    def __post_init__(self) -> None:
        self.curvatures = np.zeros((*self.weights.shape, self.weights.shape[1]))

    def take_curvature(self, objective: Objective) -> None:
        """Adopt the objective's curvature at the present weights, without moving."""
        for row, derivatives in objective(self.weights, np.arange(len(self.weights))):
            if derivatives.curvature is not None:
                self.curvatures[row] = derivatives.curvature

    def maximise(self, objective: Objective) -> None:
        """An objective that gives no curvature inherits the last one's, corrected by BFGS."""
        self._values = np.full(len(self.weights), -np.inf)
        self._gradients = np.zeros_like(self.weights)
        self._reach = np.full(len(self.weights), _MAX_STEP)
        trial, unsettled = self.weights.copy(), np.arange(len(self.weights))
        for _ in range(_MAX_PASSES):
            for row, derivatives in objective(trial, unsettled):
                self._consider(row, trial, derivatives)
            step, promised = self._step()
            trial = self.weights + step
            unsettled = np.flatnonzero(promised > self.tolerances)
            if not len(unsettled):
                self.weights = trial
                return

    def _consider(self, row: int, trial: np.ndarray, found: Derivatives) -> None:
        """Move the row to its trial weights if they are better; otherwise shorten its steps."""
        move = trial[row] - self.weights[row]
        if found.curvature is None and np.isfinite(self._values[row]):
            _bfgs_update(self.curvatures[row], move, self._gradients[row] - found.gradient)
        reverted = trial.copy()
        reverted[row] = self.weights[row]
        if found.value - self._penalty(trial) < self._values[row] - self._penalty(reverted):
            self._reach[row] = np.abs(move).max() / 2
            return
        self.weights[row], self._values[row], self._gradients[row] = trial[row], *found[:2]
        if found.curvature is not None:
            self.curvatures[row] = found.curvature

    def _penalty(self, weights: np.ndarray) -> float:
        return self.regularisation * (
            (weights[0] ** 2).sum() + ((weights[1:] - weights[0]) ** 2).sum()
        )

    def _step(self) -> tuple[np.ndarray, np.ndarray]:
        """The step, and the gain that it promises each row."""
        pull = 2 * self.regularisation
        own = self.weights[1:] - self.weights[0]
        gradients = self._gradients - pull * np.vstack([self.weights[0] - own.sum(axis=0), own])
        blocks = self.curvatures + pull * np.eye(self.weights.shape[1])
        # The Hessian is block-arrow, so each learner's block is eliminated by itself.
        inverses = np.linalg.inv(blocks[1:])
        shared = np.linalg.solve(
            blocks[0] + pull * (inverses @ self.curvatures[1:]).sum(axis=0),
            gradients[0] + pull * np.einsum("uij,uj->i", inverses, gradients[1:]),
        )
        step = np.vstack([shared, np.einsum("uij,uj->ui", inverses, gradients[1:] + pull * shared)])
        step *= (self._reach / np.abs(step).max(axis=1).clip(min=1e-12)).clip(max=1)[:, None]
        return step, np.einsum("ui,uij,uj->u", step, blocks, step) / 2


def _bfgs_update(curvature: np.ndarray, move: np.ndarray, fall: np.ndarray) -> None:
    expected = curvature @ move
    if move @ fall > 0.1 * (move @ expected) > 0:  # Keeps the curvature positive definite.
        curvature += np.outer(fall, fall) / (move @ fall)
        curvature -= np.outer(expected, expected) / (move @ expected)
