"""Reads tables as people save them, and writes ones that are safe in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from django.core.exceptions import ValidationError

MAX_BYTES = 200 * 2**20
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")

csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Row:
    source: str
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The trimmed cell; empty if the table lacks the column."""
        return self.cells.get(_column_name(column), "")

    def error(self, problem: str) -> ValidationError:
        return ValidationError(f"{self.source}, line {self.line}: {problem}")

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.error(f"“{column}” is empty.")
        return self[column]

    def number(self, column: str) -> float:
        text = self.required(column)
        if _THOUSANDS_OR_DECIMAL.fullmatch(text):
            raise self.error(f"The comma in {column} “{text}” is ambiguous. Use a decimal point.")
        if _NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
            return value
        raise self.error(f"The {column} “{text[:40]}” is not a number.")


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the header, which is the first row to name all the `required` columns."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValidationError(f"{path}: {error.strerror}.") from error
    return parse_table(data, path.name, required)


def parse_table(data: bytes, source: str, required: Sequence[str]) -> list[Row]:
    if len(data) > MAX_BYTES:
        raise ValidationError(f"{source} is larger than {MAX_BYTES // 2**20} MB. Split it.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValidationError(f"{source} is not UTF-8 text. Save it as “CSV UTF-8”.") from error
    if "\0" in text:
        raise ValidationError(f"{source} holds NUL characters. Save it as “CSV UTF-8”.")

    separator, header_line, header = _find_header(text, source, required)
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise ValidationError(f"{source} has two columns named “{repeated[0]}”.")
    rows = []
    for line, cells in _records(text, separator, source, strict=True):
        is_header = list(map(_column_name, cells)) == header
        if line <= header_line or is_header or not any(cells):
            continue
        rows.append(Row(source, line, dict(zip(header, cells, strict=False))))
        if any(cells[len(header) :]):
            raise rows[-1].error(
                f"There are more cells than the {len(header)} columns. "
                f"Put quotes around any text that holds “{separator}”."
            )
    if not rows:
        raise ValidationError(f"{source} has no rows below its header.")
    return rows


def spreadsheet_text(text: str) -> str:
    """Stop a spreadsheet from running the text as a formula."""
    is_formula = text.startswith(tuple("=+-@\t\r")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def _find_header(text: str, source: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    wanted = set(map(_column_name, required))
    candidates = [
        (separator, line, list(map(_column_name, cells)))
        for separator in _SEPARATORS
        for line, cells in islice(_records(text[:100_000], separator, source), _ROWS_ABOVE_HEADER)
    ]
    best = max(candidates, key=lambda c: (len(wanted & set(c[2])), -c[1], len(c[2])), default=None)
    if best is None:
        raise ValidationError(f"{source} is empty.")
    if missing := [name for name in required if _column_name(name) not in best[2]]:
        raise ValidationError(
            f"{source} has no column named “{missing[0]}”. "
            f"Its header row must name: {', '.join(required)}."
        )
    return best


def _records(
    text: str, separator: str, source: str, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and its trimmed cells."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:  # Read leniently, a stray quote would swallow the rows after it.
        raise Row(source, line, {}).error(
            "A quotation mark opens a cell but does not close it. "
            "Put quotes around the whole cell, and double those inside it."
        ) from error


def _column_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())
