"""Spreads batches over the processor's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from language.threads import one_thread

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = min(os.cpu_count() or 1, 8)


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`. NumPy and SciPy release the interpreter lock, so threads do run together."""
    if len(items) < 2:
        yield from map(function, items)
        return
    with one_thread(), ThreadPoolExecutor(_THREADS) as pool:
        # A few at a time: results are large, and the caller may stop early.
        for start in range(0, len(items), 8 * _THREADS):
            yield from pool.map(function, items[start : start + 8 * _THREADS])
