"""Prints the CPU time and the peak memory of each kind of work, at its usual size and ten times it.

Run `python -m benchmarks.growth [WORD...]`, on Linux. Words choose the rows whose names hold one.
All the text is model-written, and the learners are simulated.
"""

import ctypes
import gc
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time
from unittest.mock import patch

import django

from benchmarks.site import own_site


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(work: Callable[[], object]) -> tuple[float, float]:
    """CPU seconds on all threads, and the most that the resident memory rose by."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # Or memory that earlier work freed would be used unseen.
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    resident, began = megabytes("VmRSS"), process_time()
    work()
    return process_time() - began, megabytes("VmHWM") - resident


def quickest(prepare: Callable[[int], Callable[[], object]], size: int) -> tuple[float, float]:
    """Brief work is done five times, since one interruption would swamp it."""
    first = measure(prepare(size))
    return min([first, *(measure(prepare(size)) for _ in range(4 if first[0] < 0.2 else 0))])


def unconfined(read: Callable[..., object], *arguments: object, seconds: int) -> object:
    """In this process, so that it is measured."""
    return read(*arguments)


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Threads that spin while they wait count as work.
    with own_site():
        django.setup()
        from django.core.management import call_command

        from benchmarks.growth_cases import CASES

        call_command("migrate", verbosity=0)
        print("| work | usual size | CPU s | at ten times | ratio | peak MB | at ten times |")
        print("| --- " * 7 + "|")
        with (
            patch("lms.documents.confined", unconfined),
            patch("lms.tables.workbooks.confined", unconfined),
        ):
            for name, size, unit, prepare in CASES:
                if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
                    continue
                prepare(size)()  # Loads the code and the models.
                (short, low), (long, high) = (quickest(prepare, each) for each in (size, 10 * size))
                times = f"{short:.3f} | {long:.3f} | {long / short:.1f}"
                row = f"| {name} | {size:,} {unit} | {times} | {low:.0f} | {high:.0f} |"
                print(row, flush=True)


if __name__ == "__main__":
    main()
