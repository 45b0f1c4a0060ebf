"""Global weights plus each learner's own (section 4.1.3)."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Weights:
    shared: np.ndarray
    # What each learner adds to `shared`. Anyone else uses `shared` alone.
    personal: dict[str, np.ndarray] = field(default_factory=dict)

    def of(self, learner: str) -> np.ndarray:
        return self.shared + self.personal.get(learner, 0)
