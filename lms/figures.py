"""A model version's held-out figures, labelled and formatted for the admin and for `train`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

TOO_FEW = "too few to tell"


class Metric(NamedTuple):
    key: str
    label: str
    format: str
    heading: str = ""  # For a table's column, if the label is too long.
    if_absent: str = TOO_FEW  # Versions never change, so older ones lack the newer figures.
    in_breakdowns: bool = True


class Breakdown(NamedTuple):
    """The same figures for parts of the data: a list under `key`, each part with a `name`."""

    key: str
    heading: str


class Row(NamedTuple):
    name: str
    cells: list[str]
    untold: int  # How many columns at the end have too little behind them to fill.


class Table(NamedTuple):
    headings: list[str]
    rows: list[Row]


class Figures(NamedTuple):
    overall: list[tuple[str, str]]
    tables: list[Table]
    warnings: list[str]


def describe(
    values: Mapping[str, Any],
    metrics: Sequence[Metric],
    breakdowns: Sequence[Breakdown],
    warnings: list[str],
) -> Figures:
    columns = [metric for metric in metrics if metric.in_breakdowns]
    headings = [metric.heading or metric.label for metric in columns]
    tables = [
        Table([heading, *headings], [_row(part, columns) for part in values[key]])
        for key, heading in breakdowns
        if values.get(key)
    ]
    return Figures([(m.label, _cell(values, m)) for m in metrics], tables, warnings)


def _row(part: Mapping[str, Any], metrics: Sequence[Metric]) -> Row:
    cells = [_cell(part, metric) for metric in metrics]
    while cells[-1:] == [TOO_FEW]:
        cells.pop()
    return Row(part["name"], cells, len(metrics) - len(cells))


def _cell(values: Mapping[str, Any], metric: Metric) -> str:
    if metric.key not in values:
        return metric.if_absent
    return TOO_FEW if values[metric.key] is None else format(values[metric.key], metric.format)
