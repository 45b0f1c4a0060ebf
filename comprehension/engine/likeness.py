"""Edit-distance similarity between foreign strings and a fixed list of candidates."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

_MOST_VALUES_KEPT = 10_000_000


class Likeness:
    def __init__(self, candidates: Sequence[str]) -> None:
        self.candidates = list(candidates)
        self._kept: dict[str, np.ndarray] = {}

    def to(self, strings: Sequence[str]) -> np.ndarray:
        """Equation 3, strings by candidates: 1 - lev(e, f) / max(|e|, |f|)."""
        rows: dict[str, np.ndarray] = {}
        if new := list({string for string in strings if string not in self._kept}):
            scorer = Levenshtein.normalized_similarity
            table = process.cdist(new, self.candidates, scorer=scorer, dtype=np.float32)
            rows = dict(zip(new, table, strict=True))
        # Frequent words come early, so keeping the first ones needs no eviction.
        if len(self._kept) * len(self.candidates) < _MOST_VALUES_KEPT:
            self._kept |= rows
        return np.array(
            [rows[string] if string in rows else self._kept[string] for string in strings]
        )
