"""How far scores agree with a teacher's marks, in the terms that automated scoring is judged by.

A figure that the data leaves undefined is None.
"""

import math

import numpy as np

from essays.engine.labels import HALF, nearest_position
from essays.engine.metrics import Numbers, pearson, rmse, spearman


def agreement(
    marks: Numbers, scores: Numbers, lowest: float, step: float, population: Numbers | None = None
) -> dict[str, float | None]:
    """Every figure, for marks on a scale that rises from `lowest` by `step`."""
    steps = to_steps(marks, lowest, step), to_steps(scores, lowest, step)
    return {
        "pearson": pearson(marks, scores),
        "spearman": spearman(marks, scores),
        "rmse": rmse(marks, scores),
        "kappa": quadratic_weighted_kappa(*steps),
        "exact": share_within(*steps, tolerance=0),
        "adjacent": share_within(*steps, tolerance=1),
        "difference": standardised_mean_difference(marks, scores, population),
    }


def to_steps(values: Numbers, lowest: float, step: float) -> np.ndarray:
    """⌊(x − lowest) / step + ½⌋: the nearest step's number. Halves go up, as teachers round."""
    return np.floor((np.asarray(values, dtype=float) - lowest) / step + HALF)


def labelled_interval(score: float, low: float, high: float) -> tuple[int, int]:
    """The positions of the first and last label inside an interval, or else nearest the score.

    Rounding the ends outwards would cover far more marks than the interval does.
    """
    nearest = nearest_position(score)
    return min(math.ceil(low), nearest), max(math.floor(high), nearest)


def quadratic_weighted_kappa(marks: Numbers, scores: Numbers) -> float | None:
    """κ = 1 − E[(x − y)²] / (σ²_x + σ²_y + (μ_x − μ_y)²).

    On steps this equals Cohen's (1968) kappa with weights (i − j)². scikit-learn's needs a table
    of every pair of steps, which a fine scale makes too large.
    """
    x, y = np.asarray(marks, dtype=float), np.asarray(scores, dtype=float)
    by_chance = x.var() + y.var() + (x.mean() - y.mean()) ** 2 if len(x) else 0
    return float(1 - np.mean((x - y) ** 2) / by_chance) if by_chance else None


def share_within(marks: Numbers, scores: Numbers, tolerance: int) -> float | None:
    """#{|x − y| ≤ tolerance} / n. In steps, 0 gives exact agreement and 1 adjacent agreement."""
    return float(np.mean(np.abs(np.subtract(marks, scores)) <= tolerance)) if len(marks) else None


def standardised_mean_difference(
    marks: Numbers, scores: Numbers, population: Numbers | None = None
) -> float | None:
    """(μ_scores − μ_marks) / s, where s is the marks' sample standard deviation.

    Positive means that the scores are generous. For a group, give everyone's marks as the
    `population` to take s from, so that groups compare.
    """
    everyone = np.asarray(marks if population is None else population, dtype=float)
    if len(marks) == 0 or np.ptp(everyone) == 0:
        return None
    return float((np.mean(scores) - np.mean(marks)) / everyone.std(ddof=1))
