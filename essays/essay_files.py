"""Reads tables of essays."""

from collections.abc import Sequence
from pathlib import Path

from essays.engine.analysis import why_too_long
from lms.tables import Row, read_table


def read_essays(path: Path, columns: Sequence[str]) -> list[Row]:
    rows = read_table(path, ["text", *columns])
    for row in rows:
        if problem := why_too_long(row["text"]):
            raise row.error(problem)
    return rows


def marks_in(rows: Sequence[Row], target: str) -> dict[int, float]:
    """Each marked essay's index with its mark.

    An empty cell is unmarked, not zero. A row with no text, such as a total, is no essay.
    """
    return {n: row.number(target) for n, row in enumerate(rows) if row[target] and row["text"]}


def authors_of(rows: Sequence[Row]) -> list[str]:
    return [row["learner"] for row in rows]
