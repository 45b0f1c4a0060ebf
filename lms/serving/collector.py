"""Keeps Python's collector of cycles from stalling a web process's requests."""

import gc

# About as many objects as a page of a list makes. With the usual 700, they outlive two collections,
# and pile up for a full one that takes 100 ms every ten requests.
_THRESHOLDS = 15_000, 0, 50


def settle_collector() -> None:
    """Call it once the process has warmed up."""
    gc.freeze()  # Full collections would walk the word lists, and stall a request each time.
    gc.set_threshold(*_THRESHOLDS)
