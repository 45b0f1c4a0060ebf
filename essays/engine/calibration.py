"""Maps the ranker's scores, which have no unit, on to the marking scale."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

# The share of the scale, at each end, in which marks bend away from the line.
_BEND = 0.05
# A few essays measure a correlation badly, so it is averaged with a modest one.
_PRIOR_CORRELATION = 0.65
_PRIOR_ESSAYS = 10
# Whatever the held-out scores show, the ranker's order is kept.
_LEAST_CORRELATION = 0.05
# Three marks can lie on a line by luck, so the errors that such a correlation implies count too.
_PRIOR_ERRORS = 2
COVERAGE = 0.8


@dataclass(frozen=True)
class Calibration:
    """A rising line whose ends approach the scale's bounds without reaching them."""

    slope: float
    intercept: float
    low: float
    high: float
    margin: float | None = None  # Half the interval. Formats 1 and 2 have none.

    @classmethod
    def fit(cls, held_out: np.ndarray, marks: np.ndarray, bounds: tuple[float, float]) -> Self:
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
        line = cls(slope, float(marks.mean() - slope * held_out.mean()), *bounds)
        return replace(line, margin=_margin(marks, marks - line.to_marks(held_out)))

    def interval(self, score: float) -> tuple[float, float] | tuple[None, None]:
        """Where the teacher's mark should fall, four times in five."""
        if self.margin is None:
            return None, None
        return max(score - self.margin, self.low), min(score + self.margin, self.high)

    def to_marks(self, scores: np.ndarray) -> np.ndarray:
        line = self.intercept + self.slope * scores
        bend = _BEND * (self.high - self.low)
        inside = line.clip(self.low + bend, self.high - bend)
        excess = line - inside
        # A hyperbola: clipping would tie the best essays, and so would tanh in floating point.
        return inside + bend * excess / (bend + np.abs(excess))


def _margin(marks: np.ndarray, errors: np.ndarray) -> float:
    """Student's prediction interval for a line, t · s · √(1 + 2/n), at the mean leverage."""
    from scipy.special import stdtrit

    count = len(marks)
    expected = (1 - _PRIOR_CORRELATION**2) * marks.var() * count / max(count - 1, 1)
    freedom = max(count - 2, 0)
    variance = (errors @ errors + _PRIOR_ERRORS * expected) / (freedom + _PRIOR_ERRORS)
    quantile = stdtrit(max(count - 1, 1), (1 + COVERAGE) / 2)
    return float(quantile * np.sqrt(variance * (1 + 2 / count)))
