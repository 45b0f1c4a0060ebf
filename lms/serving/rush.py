"""Knows when this web process is short of threads, so that a request can leave out a nicety."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic

THREADS = 4
_LINGERS_SECONDS = 2  # Long enough for the queue that has formed to clear.


class Rush:
    def __init__(self) -> None:
        self._lock, self._under_way, self._ends = Lock(), 0, -float("inf")

    @property
    def is_on(self) -> bool:
        return monotonic() < self._ends

    @contextmanager
    def request(self) -> Iterator[None]:
        with self._lock:
            self._under_way += 1
            if self._under_way >= THREADS:
                self._ends = monotonic() + _LINGERS_SECONDS
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= 1


rush = Rush()
