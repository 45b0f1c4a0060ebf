"""Reads tables of essays."""

from collections.abc import Sequence
from pathlib import Path

from essays.engine.analysis import MAX_ESSAY_CHARACTERS
from lms.tables import Row, read_table


def read_essays(path: Path, columns: Sequence[str]) -> list[Row]:
    rows = read_table(path, ["text", *columns])
    for row in rows:
        if len(row["text"]) > MAX_ESSAY_CHARACTERS:
            raise row.error(f"An essay may have at most {MAX_ESSAY_CHARACTERS:,} characters.")
    return rows


def marks_in(rows: Sequence[Row], target: str) -> dict[int, float]:
    """Each marked essay's index with its mark.

    An empty cell is unmarked, not zero. A row with no text, such as a total, is no essay.
    """
    return {n: row.number(target) for n, row in enumerate(rows) if row[target] and row["text"]}


def authors_of(rows: Sequence[Row]) -> list[str]:
    """With no `learner`, each essay is taken to be by someone else."""
    return [f"learner {row['learner']}" if row["learner"] else f"line {row.line}" for row in rows]
