"""Deals essays into folds, for cross-validation and for cross-fitting."""

from collections.abc import Sequence

import numpy as np

Split = tuple[np.ndarray, np.ndarray]


def number_authors(groups: Sequence[str] | None, essay_count: int) -> np.ndarray:
    """A number for each essay's group. An essay with a blank group, or none, stands alone."""
    if groups is None:
        return np.arange(essay_count)
    if len(groups) != essay_count:
        raise ValueError(f"There are {essay_count} essays but {len(groups)} groups.")
    firsts: dict[str, int] = {}
    return np.array([firsts.setdefault(g, i) if g else i for i, g in enumerate(groups)], dtype=int)


def splits(marks: np.ndarray, authors: np.ndarray, folds: int, seed: int = 0) -> list[Split]:
    """Training and held-out rows for each fold; fewer folds if there are fewer authors.

    An author's essays stay together. Each fold gets a like spread of marks, since in a small class
    a fold of strong essays would leave a weak training set and bias the correlation downwards.
    """
    _, authors, sizes = np.unique(authors, return_inverse=True, return_counts=True)
    folds = min(folds, len(sizes))
    random = np.random.default_rng(seed)
    by_mark = np.lexsort((random.random(len(sizes)), np.bincount(authors, marks) / sizes))
    loads = np.zeros(folds)
    fold_of_author = np.empty(len(sizes), dtype=int)
    for author, tie_break in zip(by_mark, random.random((len(sizes), folds)), strict=True):
        lightest = fold_of_author[author] = np.argmin(loads + tie_break)
        loads[lightest] += sizes[author]
    dealt = fold_of_author[authors]
    return [(np.flatnonzero(dealt != f), np.flatnonzero(dealt == f)) for f in range(folds)]


def inner_splits(marks: np.ndarray, authors: np.ndarray, folds: int) -> list[Split]:
    """Splits of a training set. If one author wrote all of it, their essays have to part."""
    if np.ptp(authors) == 0:
        authors = np.arange(len(marks))
    return splits(marks, authors, folds)
