"""Turns what was found in an essay into figures that do not grow with its length."""

from collections.abc import Sequence

import numpy as np


def root_shares(classes: Sequence[int], class_count: int, total: int) -> np.ndarray:
    """√(count / total) for each class. The root steadies the variance of rare classes."""
    counts = np.bincount(np.array(classes, dtype=int), minlength=class_count)
    return np.sqrt(counts / max(total, 1))


def means_by_essay(
    columns: Sequence[np.ndarray],
    owners: np.ndarray,
    essay_count: int,
    weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Each column's mean over each essay's entries, or NaN for an essay that owns none."""
    totals = np.bincount(owners, np.broadcast_to(weights, owners.shape), essay_count)
    sums = np.column_stack([np.bincount(owners, c * weights, essay_count) for c in columns])
    return sums / np.where(totals > 0, totals, np.nan)[:, None]


def owners_of(parts: Sequence[np.ndarray]) -> np.ndarray:
    """For each entry of the parts joined end to end, the number of its part."""
    return np.repeat(np.arange(len(parts)), [len(part) for part in parts])
