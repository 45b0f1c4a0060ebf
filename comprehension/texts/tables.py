"""Finds the two sides in a teacher's table, by its headings or else by their order."""

import csv
import gettext
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.conf import locale
from django.core.exceptions import ValidationError
from django.utils.translation import to_locale

from comprehension.texts.importing import COLUMNS
from lms.decoding import decode
from lms.imports.columns import MOST_ROWS
from lms.languages import language_name
from lms.tables import Row, parse_table
from lms.tables.delimited import SEPARATORS, records_in
from lms.tables.rows import Record, TooLarge, column_name, tidy, within_limits
from lms.tables.workbooks import is_workbook, sheets_in

_PASTED = "The pasted table"
_MOST_PASTED_LINES = 50_000
_MOST_WORDS_IN_A_HEADING = 3


class PossibleHeader(Row):
    """A first row that names no known column, and does not look like a sentence either."""


def uploaded_rows(data: bytes, source: str, language: str) -> list[Row]:
    try:
        return parse_table(data, source, COLUMNS, _headings(language), MOST_ROWS)
    except TooLarge:
        raise
    except ValidationError:
        records = list(within_limits(_records(data, source), source, MOST_ROWS))
        if rows := _in_order(records, source, language):
            return rows
        raise


def pasted_rows(pasted: str, language: str) -> list[Row]:
    """Cells copied from a spreadsheet have tabs between them."""
    lines = pasted.splitlines()
    if "\t" not in lines[0]:
        return uploaded_rows(pasted.encode(), _PASTED, language)
    # Spreadsheets quote only cells of several lines, so any other quotation mark is the text's own.
    if len(lines) > _MOST_PASTED_LINES:
        raise ValidationError(f"Paste at most {_MOST_PASTED_LINES:,} lines at a time.")
    records = [line.split("\t") for line in lines]
    if any(len(cells) == 1 and '"' in cells[0] for cells in records):
        records = list(csv.reader(io.StringIO(pasted, newline=""), delimiter="\t"))
    table = io.StringIO()
    csv.writer(table, delimiter="\t").writerows(records)
    try:
        return parse_table(
            table.getvalue().encode(), _PASTED, COLUMNS, _headings(language), MOST_ROWS
        )
    except ValidationError:
        tidied = [Record(line, list(map(tidy, cells))) for line, cells in enumerate(records, 1)]
        if rows := _in_order(tidied, _PASTED, language):
            return rows
        raise


def _headings(language: str) -> dict[str, list[str]]:
    """Each language's name, in English and in the course's language."""
    known: dict[str, Any] = locale.LANG_INFO
    own = gettext.translation(
        "django", Path(locale.__file__).parent, [to_locale(language)], fallback=True
    )
    name = language_name(language)
    local = known.get(language.split("-")[0], {}).get("name_local", language)
    return {
        "foreign": ["foreign", name, local, own.gettext(name)],
        "english": ["english", "translation", own.gettext("English")],
    }


def _records(data: bytes, source: str) -> Iterable[Record]:
    """From the sheet, or by the separator, that gives the most pairs."""
    if is_workbook(data):
        return max(map(list, sheets_in(data, source).values()), key=_pair_count, default=[])
    if "\0" in (text := decode(data)):
        return []
    # The comma is tried last, since sentences hold commas of their own.
    separator = max(
        reversed(SEPARATORS),
        key=lambda each: _pair_count(records_in(text[:100_000], each, source, False)),
    )
    return records_in(text, separator, source)


def _pair_count(records: Iterable[Record]) -> int:
    return sum(len(cells) >= len(COLUMNS) for _, cells in records)


def _in_order(records: Sequence[Record], source: str, language: str) -> list[Row]:
    """None unless it has two columns. The foreign one is first, if no heading says otherwise."""
    filled = [record for record in records if any(record.cells)]
    is_wider = any(any(cells[len(COLUMNS) :]) for _, cells in filled)
    if not filled or is_wider or 2 * _pair_count(filled) < len(filled):
        return []
    first = [*filled[0].cells, ""][: len(COLUMNS)]
    names = {c: set(map(column_name, others)) for c, others in _headings(language).items()}
    named = [
        order
        for order in (COLUMNS, COLUMNS[::-1])
        if any(column_name(cell) in names[c] for c, cell in zip(order, first, strict=True))
    ]
    columns = named[0] if named else COLUMNS
    rows = [Row(source, line, dict(zip(columns, cells, strict=False))) for line, cells in filled]
    if named:
        return rows[1:]
    if len(rows) > 1 and all(map(_may_be_heading, first)):
        rows[0] = PossibleHeader(source, rows[0].line, rows[0].cells)
    return rows


def _may_be_heading(cell: str) -> bool:
    return 0 < len(cell.split()) <= _MOST_WORDS_IN_A_HEADING and cell[-1] not in ".!?…。"
