"""Maps the ranker's scores, which have no unit, on to the marking scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from essays.engine.targets import MarkRange

# The share of the scale, at each end, in which marks bend away from the line.
_BEND = 0.05
# A few essays measure a correlation badly, so it is averaged with a modest one.
_PRIOR_CORRELATION = 0.65
_PRIOR_ESSAYS = 10
# Whatever the held-out scores show, the ranker's order is kept.
_LEAST_CORRELATION = 0.05
# Three marks can lie on a line by luck, so the errors that such a correlation implies count too.
_PRIOR_ERRORS = 1
COVERAGE = 0.8
_MARKS_TO_SHOW_THE_RANGE = 40
_MOST_STRETCH = 1.15
_MARKS_PER_KNOT = 50
_MOST_KNOTS = 12
_MOST_TRUST = 0.9  # Short of 1, so that the curve is nowhere flat.


@dataclass(frozen=True)
class Calibration:
    """A rising line, curved where many marks call for it, that never quite reaches the bounds."""

    slope: float
    intercept: float
    low: float
    high: float
    margin: float | None = None  # Half the interval. Formats 1 and 2 have none.
    reach: float = 0.0  # How far an interval may pass bounds that were only guessed.
    # Points on the line, and how far the marks lie above each.
    knots: Sequence[float] = (0.0,)
    lifts: Sequence[float] = (0.0,)

    @classmethod
    def fit(cls, held_out: np.ndarray, marks: np.ndarray, scale: MarkRange) -> Self:
        """Least squares, on scores from rankers that had not seen the essay they scored.

        A ranker orders its own training essays almost perfectly, so a line through those scores
        would claim more certainty than new essays bear out.
        """
        slope = 0.0
        if np.ptp(held_out) > 0 and np.ptp(marks) > 0:
            correlation = np.average(
                [np.corrcoef(held_out, marks)[0, 1], _PRIOR_CORRELATION],
                weights=[len(marks), _PRIOR_ESSAYS],
            )
            slope = float(max(correlation, _LEAST_CORRELATION) * marks.std() / held_out.std())
        line = cls(slope, float(marks.mean() - slope * held_out.mean()), scale.low, scale.high)
        curve = replace(line, **_curve(line.intercept + slope * held_out, marks))
        if scale.is_labelled:
            curve = curve._stretched(curve.to_marks(held_out), marks)
        # Of n marks' range, the next falls outside 2 times in n + 1, by about the mean gap.
        is_open = not scale.is_declared and len(marks) < _MARKS_TO_SHOW_THE_RANGE
        reach = (scale.high - scale.low) / max(len(marks) - 1, 1) if is_open else 0.0
        return replace(curve, margin=_margin(marks, marks - curve.to_marks(held_out)), reach=reach)

    def _stretched(self, scores: np.ndarray, marks: np.ndarray) -> Self:
        """Least squares crowds the middle, so that the outer labels would hardly be given."""
        factor = float(np.clip(marks.std() / max(scores.std(), 1e-9), 1, _MOST_STRETCH))
        shift = float((1 - factor) * marks.mean())
        return replace(
            self,
            slope=factor * self.slope,
            intercept=factor * self.intercept + shift,
            knots=[factor * knot + shift for knot in self.knots],
            lifts=[factor * lift for lift in self.lifts],
        )

    def interval(self, score: float) -> tuple[float, float] | tuple[None, None]:
        """Where the teacher's mark should fall, four times in five."""
        if self.margin is None:
            return None, None
        lowest = max(self.low - self.reach, 0) if self.low >= 0 else self.low - self.reach
        return max(score - self.margin, lowest), min(score + self.margin, self.high + self.reach)

    def to_marks(self, scores: np.ndarray) -> np.ndarray:
        line = self.intercept + self.slope * scores
        line = line + np.interp(line, self.knots, self.lifts)
        bend = _BEND * (self.high - self.low)
        inside = line.clip(self.low + bend, self.high - bend)
        excess = line - inside
        # A hyperbola: clipping would tie the best essays, and so would tanh in floating point.
        return inside + bend * excess / (bend + np.abs(excess))


def _curve(line: np.ndarray, marks: np.ndarray) -> dict[str, Any]:
    """Isotonic regression on equal bands, shrunk to the line as far as noise explains the gaps."""
    from scipy.optimize import isotonic_regression

    count = min(len(marks) // _MARKS_PER_KNOT, _MOST_KNOTS)
    if count < 4:
        return {}
    bands = np.array_split(np.argsort(line), count)
    knots = np.array([line[band].mean() for band in bands])
    lifts = isotonic_regression([marks[band].mean() for band in bands]).x - knots
    noise = (marks - line).var() * count / len(marks)
    if np.mean(lifts**2) <= noise or (np.diff(knots) <= 0).any():
        return {}
    trust = min(1 - noise / np.mean(lifts**2), _MOST_TRUST)
    return {"knots": knots.tolist(), "lifts": (trust * lifts).tolist()}


def _margin(marks: np.ndarray, errors: np.ndarray) -> float:
    """Student's prediction interval for a line, t · s · √(1 + 2/n), at the mean leverage."""
    from scipy.special import stdtrit

    count = len(marks)
    expected = (1 - _PRIOR_CORRELATION**2) * marks.var() * count / max(count - 1, 1)
    freedom = max(count - 2, 0)
    variance = (errors @ errors + _PRIOR_ERRORS * expected) / (freedom + _PRIOR_ERRORS)
    quantile = stdtrit(max(count - 1, 1), (1 + COVERAGE) / 2)
    return float(quantile * np.sqrt(variance * (1 + 2 / count)))
