"""Spreads batches over the processor's cores, with the linear algebra of each on one thread."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = min(os.cpu_count() or 1, 8)


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`. NumPy and PyTorch release the interpreter lock, so threads do run together."""
    if len(items) < 2:
        yield from map(function, items)
        return
    with one_thread(), ThreadPoolExecutor(_THREADS) as pool:
        # A few at a time: results are large, and the caller may stop early.
        for start in range(0, len(items), 8 * _THREADS):
            yield from pool.map(function, items[start : start + 8 * _THREADS])


def one_thread() -> AbstractContextManager[object]:
    """On a busy host, BLAS threads spend far longer waiting for each other than they save.

    One thread also adds in one order, so a model does not depend on the number of cores.
    """
    return _controller().limit(limits=1, user_api="blas")


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
