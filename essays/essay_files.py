"""Reads tables of essays, and of their marks."""

from argparse import ArgumentTypeError
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from essays.engine.agreement import labelled_interval
from essays.engine.appraisal import Estimate
from essays.engine.gaming.padding import Trimmed, trim
from essays.engine.labels import nearest_label, usual_order
from essays.engine.size import why_too_long
from essays.engine.targets import LARGEST_MARK
from lms.tables import Row, read_table, spreadsheet_text

LABELS_HELP = "the marks' labels, lowest first, between commas; CEFR and letter grades need none"


class MarkColumn(NamedTuple):
    values: np.ndarray  # NaN where there is no mark. A label counts as its position.
    labels: Sequence[str] = ()

    def cells(self, estimate: Estimate) -> list[str]:
        """The score and the ends of its interval, as the file writes its marks."""
        score, low, high = np.array(estimate, dtype=float)
        if not self.labels:
            return [f"{number:.4f}" for number in (score, low, high)]
        places = score, *labelled_interval(score, low, high)
        return [spreadsheet_text(nearest_label(self.labels, place)) for place in places]


def read_essays(path: Path, columns: Sequence[str]) -> list[Row]:
    rows = read_table(path, ["text", *columns])
    for row in rows:
        if problem := why_too_long(row["text"]) or why_too_long(row["prompt"]):
            raise row.error(problem)
    return rows


def read_marked(path: Path, targets: Sequence[str]) -> list[Row]:
    """An empty cell is unmarked, not zero. A row with no text, such as a total, is no essay."""
    rows = read_essays(path, targets)
    return [row for row in rows if row["text"] and any(row[target] for target in targets)]


def trimmed(rows: Sequence[Row], prompt: str = "") -> list[Trimmed]:
    return [trim(row["text"], row["prompt"] or prompt) for row in rows]


def marks_in(rows: Sequence[Row], target: str, labels: Sequence[str] = ()) -> MarkColumn:
    """`labels` apply if the column uses any of them: they may be meant for another target."""
    marked = [row for row in rows if row[target]]
    used = {row[target].casefold() for row in marked}
    if used.isdisjoint(map(str.casefold, labels)):
        in_words = 2 * sum(row[target][0].isalpha() for row in marked) > len(marked)
        labels = _usual_labels(marked, target) if in_words else ()
    places = {label.casefold(): place for place, label in enumerate(labels)}

    def value(row: Row) -> float:
        if not labels:
            if abs(number := row.number(target)) > LARGEST_MARK:
                raise row.error(f"The {target} {number:g} is too large to be a mark.")
            return number
        if row[target].casefold() not in places:
            raise row.error(
                f"The {target} “{row[target][:40]}” is not one of: {', '.join(labels)}."
            )
        return places[row[target].casefold()]

    return MarkColumn(np.array([value(row) if row[target] else np.nan for row in rows]), labels)


def _usual_labels(rows: Sequence[Row], target: str) -> Sequence[str]:
    used: set[str] = set()
    for row in rows:
        if row[target] not in used and not usual_order(used := used | {row[target]}):
            raise row.error(
                f"The {target} “{row[target][:40]}” is not on one scale of numbers, CEFR levels or "
                "letter grades with the others. Give your own labels with --labels, lowest first."
            )
    return usual_order(used)


def label_list(text: str) -> list[str]:
    labels = [label.strip() for label in text.split(",")]
    if len(labels) < 2 or not all(labels) or len({x.casefold() for x in labels}) < len(labels):
        raise ArgumentTypeError("give two or more different labels, between commas")
    return labels


def authors_of(rows: Sequence[Row]) -> list[str]:
    return [row["learner"] for row in rows]
