"""Keeps rows of likeness. A class reads the same words, and each is compared with thousands."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import TypeVar

import numpy as np

Key = TypeVar("Key", bound=Hashable)


class RecentRows:
    def __init__(self, most_bytes: int) -> None:
        self._rows: OrderedDict[Hashable, np.ndarray] = OrderedDict()
        self._room, self._lock = most_bytes, Lock()

    def table(
        self, name: Hashable, keys: Sequence[Key], make: Callable[[Sequence[Key]], np.ndarray]
    ) -> np.ndarray:
        """As `make(keys)`, in which a row must depend only on `name` and on its own key."""
        with self._lock:
            found = {key: row for key in keys if (row := self._recall((name, key))) is not None}
        if missing := [key for key in dict.fromkeys(keys) if key not in found]:
            fresh = {key: row.copy() for key, row in zip(missing, make(missing), strict=True)}
            found |= fresh
            with self._lock:
                for key, row in fresh.items():
                    self._keep((name, key), row)
        return np.array([found[key] for key in keys])

    def _recall(self, key: Hashable) -> np.ndarray | None:
        if key in self._rows:
            self._rows.move_to_end(key)
        return self._rows.get(key)

    def _keep(self, key: Hashable, row: np.ndarray) -> None:
        if self._rows.setdefault(key, row) is row:
            self._room -= row.nbytes
        while self._room < 0:
            self._room += self._rows.popitem(last=False)[1].nbytes
