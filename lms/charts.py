"""Lays out line charts, which `lms/parts/line_chart.html` draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_MOST_LABELS = 4


class Dot(NamedTuple):
    """Placed in percent of the plot, from its top left."""

    x: float
    y: float
    label: str
    shown: str


@dataclass(frozen=True)
class LineChart:
    title: str
    labels: Sequence[str]
    # By name: a value for each label, or None for a gap. The first is the subject of the chart.
    series: dict[str, Sequence[float | None]]
    low: float
    high: float
    show: Callable[[float], str]

    @property
    def lines(self) -> list[tuple[str, list[Dot]]]:
        return [(name, self._dots(values)) for name, values in self.series.items()]

    @property
    def levels(self) -> list[tuple[float, str]]:
        values = self.low, (self.low + self.high) / 2, self.high
        return [(self._y(value), self.show(value)) for value in values]

    @property
    def ticks(self) -> list[tuple[float, str]]:
        stride = -(-len(self.labels) // _MOST_LABELS) or 1
        return [(self._x(n), label) for n, label in enumerate(self.labels)][::-stride]

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        """The same figures as a table, for a screen reader."""
        return [
            (label, ["–" if value is None else self.show(value) for value in values])
            for label, *values in zip(self.labels, *self.series.values(), strict=True)
        ]

    def _dots(self, values: Sequence[float | None]) -> list[Dot]:
        return [
            Dot(self._x(n), self._y(value), self.labels[n], self.show(value))
            for n, value in enumerate(values)
            if value is not None
        ]

    def _x(self, position: int) -> float:
        return round(100 * (position + 0.5) / len(self.labels), 2)

    def _y(self, value: float) -> float:
        return round(100 * (self.high - value) / (self.high - self.low), 2)
