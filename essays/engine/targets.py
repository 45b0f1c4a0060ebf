"""The marks that a model learns: the overall mark, and any criteria."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

OVERALL = ""
MIN_MARKS = 3
LARGEST_MARK = 10**9

Bounds = tuple[float, float]


class MarkRange(NamedTuple):
    low: float
    high: float
    is_declared: bool = True  # Otherwise these are only the lowest and highest marks so far.
    is_labelled: bool = False  # The marks are the positions of labels.


class TooLittleData(ValueError):
    """The marks cannot support a model. The message is written for a teacher."""


def checked_targets(
    marks: Sequence[float],
    criteria: Mapping[str, Sequence[float]] | None,
    essay_count: int,
    bounds: Bounds | None,
) -> dict[str, np.ndarray]:
    """The overall marks, and each criterion that can be learned. NaN is no mark."""
    given = {OVERALL: marks, **(criteria or {})}
    targets = {name: np.asarray(values, dtype=float) for name, values in given.items()}
    for values in targets.values():
        if values.shape != (essay_count,):
            raise ValueError(f"There are {essay_count} essays but {values.size} marks.")
        if (np.abs(values) > LARGEST_MARK).any():
            raise ValueError(f"Every mark must be a finite number, at most {LARGEST_MARK:,}.")
        if bounds and ((values < bounds[0]) | (values > bounds[1])).any():
            raise ValueError(
                f"Every mark must lie on the scale, from {bounds[0]:g} to {bounds[1]:g}."
            )
    if problem := why_too_few(targets[OVERALL]):
        raise TooLittleData(problem)
    return {name: values for name, values in targets.items() if not why_too_few(values)}


def why_too_few(marks: np.ndarray) -> str:
    given = marks[np.isfinite(marks)]
    if len(given) < MIN_MARKS:
        return f"Mark at least {MIN_MARKS} essays first. The number marked so far is {len(given)}."
    if np.ptp(given) == 0:
        return (
            "All the essays have the same mark, so nothing shows what makes one better. "
            "Mark some stronger or weaker essays."
        )
    return ""


def overall_marks(targets: Mapping[str, np.ndarray]) -> np.ndarray:
    """For dealing folds and choosing well-marked essays. A missing mark counts as middling."""
    return np.nan_to_num(targets[OVERALL], nan=np.nanmedian(targets[OVERALL]))


def scale(marks: np.ndarray, bounds: Bounds | None, labelled: bool) -> MarkRange:
    low, high = (np.nanmin(marks), np.nanmax(marks)) if bounds is None else bounds
    return MarkRange(float(low), float(high), bounds is not None, labelled)
