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
        # The penalty's second derivative in each row. Every learner pulls on the shared one.
        self._pulls = np.full(len(self.weights), 2 * self.regularisation)
        self._pulls[0] *= len(self.weights)

    def take_curvature(self, objective: Objective) -> None:
        """Adopt the objective's curvature at the present weights, without moving."""
        for row, derivatives in objective(self.weights, np.arange(len(self.weights))):
            if derivatives.curvature is not None:
                self.curvatures[row] = derivatives.curvature

    def maximise(self, objective: Objective, standard_errors: float = np.inf) -> None:
        """An objective that gives no curvature inherits the last one's.

        No weight moves more than `standard_errors` in a step, and less once it has overshot. The
        likelihood needs this: it falls off a cliff at the PMI weight where a long sentence's
        guesses all snap to one clique of related words, and no curvature warns of that.
        """
        self._values = np.full(len(self.weights), -np.inf)
        self._gradients = np.zeros_like(self.weights)
        self._reach = standard_errors / np.sqrt(np.einsum("uii->ui", self._blocks()))
        self._overshot = np.zeros(len(self.weights), dtype=bool)
        trial, unsettled = self.weights.copy(), np.arange(len(self.weights))
        for _ in range(_MAX_PASSES):
            slopes = self._penalty_gradient(trial)
            for row, derivatives in objective(trial, unsettled):
                self._consider(row, trial[row], derivatives, slopes[row])
            step, unsettled = self._step()
            trial = self.weights + step
            if not len(unsettled):
                self.weights = trial
                return

    def _consider(
        self, row: int, trial: np.ndarray, found: Derivatives, penalty_slope: np.ndarray
    ) -> None:
        """Move the row to its trial weights if they are better. Shorten steps that overshot."""
        move = trial - self.weights[row]
        # Exact, because the penalty is quadratic.
        extra_penalty = move @ (penalty_slope - self._pulls[row] * move / 2)
        worse = not found.value - self._values[row] >= extra_penalty  # NaN too.
        # What each weight would lose by going as far again.
        regret = -move * (found.gradient - penalty_slope)
        culprits = regret > self.tolerances[row]
        if worse or (found.curvature is None and culprits.any()):
            culprits |= ~culprits.any()
            self._reach[row, culprits], self._overshot[row] = np.abs(move[culprits]) / 2, True
        if not worse:
            self.weights[row], self._values[row], self._gradients[row] = trial, *found[:2]
            if found.curvature is not None:
                self.curvatures[row] = found.curvature

    def _step(self) -> tuple[np.ndarray, np.ndarray]:
        """The step, and the rows that it promises more than their tolerance."""
        pull, blocks = 2 * self.regularisation, self._blocks()
        gradients = self._gradients - self._penalty_gradient(self.weights)
        # The Hessian is block-arrow, so each learner's block is eliminated by itself.
        inverses = np.linalg.inv(blocks[1:])
        shared = np.linalg.solve(
            self.curvatures[0]
            + pull * (np.eye(len(blocks[0])) + (inverses @ self.curvatures[1:]).sum(axis=0)),
            gradients[0] + pull * np.einsum("uij,uj->i", inverses, gradients[1:]),
        )
        gradients[1:] += pull * shared
        step = self._bounded(np.vstack([shared, np.einsum("uij,uj->ui", inverses, gradients[1:])]))
        settled = np.abs((step * gradients).sum(axis=1)) / 2 <= self.tolerances
        step[settled & self._overshot] = 0  # A last step is not checked, so it must be safe.
        if len(step) > 1:  # The shared row follows the steps that are really taken.
            step[0] = np.linalg.solve(blocks[0], gradients[0] + pull * step[1:].sum(axis=0))
        return self._bounded(step), np.flatnonzero(~settled)

    def _bounded(self, step: np.ndarray) -> np.ndarray:
        step = step.clip(-self._reach, self._reach)
        return step / (np.abs(step).max(axis=1, keepdims=True) / _MAX_STEP).clip(min=1)

    def _blocks(self) -> np.ndarray:
        """The diagonal blocks of the negated Hessian, penalty included."""
        return self.curvatures + self._pulls[:, None, None] * np.eye(self.weights.shape[1])

    def _penalty_gradient(self, weights: np.ndarray) -> np.ndarray:
        own = weights[1:] - weights[0]
        return 2 * self.regularisation * np.vstack([weights[0] - own.sum(axis=0), own])
