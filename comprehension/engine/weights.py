"""Global weights plus each learner's own (section 4.1.3)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from comprehension.engine.features.kinds import Feature

_NOT_AT_FIRST_SIGHT = ("history", "memory", "form", "classmates")


@dataclass(frozen=True)
class Weights:
    shared: np.ndarray
    # What each learner adds to `shared`.
    personal: dict[str, np.ndarray] = field(default_factory=dict)
    # For anyone else. `shared` describes the middle learner, and this the average over learners.
    newcomer: np.ndarray | None = None
    # What classmates' guesses are measured against.
    baseline: np.ndarray | None = None

    def of(self, learner: str) -> np.ndarray:
        if learner in self.personal:
            return self.shared + self.personal[learner]
        return self.shared if self.newcomer is None else self.newcomer


def baseline_from(weights: np.ndarray, features: Sequence[Feature]) -> np.ndarray:
    """With only the features that do not depend on who is guessing, or on who else has."""
    return weights * [feature.group not in _NOT_AT_FIRST_SIGHT for feature in features]
