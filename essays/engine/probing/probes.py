"""Linear readings of the encoder's states. `probe_training` fits them on the anchor essays."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np


class Probe(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, states: np.ndarray) -> np.ndarray:
        return states @ self.weights + self.bias


class Scaling(NamedTuple):
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> Self:
        return cls(rows.mean(axis=0), rows.std(axis=0).clip(min=1e-6))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) / self.deviation


class Probes(NamedTuple):
    level: Probe  # Of an essay, from 1 for A1 to 6 for C2.
    # The rest give log odds. Of a token:
    mistake: Probe
    kind_of_mistake: Probe
    scrambled: Probe
    swapped: Probe  # With another of its part of speech, which leaves the grammar standing.
    # Of a sentence:
    jolt: Probe  # That it was not written to follow the one before.
    place: Probe
    stray: Probe  # That it belongs in another essay.
    insertion: Probe  # That it is padding.
    # How the anchors' states vary.
    essays: Scaling
    tokens: Scaling

    def save(self, path: Path) -> None:
        arrays = {
            f"{name}.{part}": array.astype(np.float32)
            for name, pair in self._asdict().items()
            for part, array in pair._asdict().items()
        }
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            kinds = cls.__annotations__.items()
            return cls(
                *(kind(*(arrays[f"{name}.{p}"] for p in kind._fields)) for name, kind in kinds)
            )
