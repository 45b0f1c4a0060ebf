"""A table's rows, and the text and numbers in their cells."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex
from django.core.exceptions import ValidationError

MOST_ROWS = 1_000_000
MOST_COLUMNS = 16_384  # As in Excel, which may write out every one.
MOST_CELLS = 5_000_000

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_PLAIN_SIGNS = str.maketrans("−－＋．，", "--+.,")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"
# Normalising takes time quadratic in the accents on one letter. Unicode's UAX #15 allows for 30.
_PILED_ACCENTS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")


class TooLarge(ValidationError):
    """However else the table might be read."""


class Record(NamedTuple):
    line: int  # The first, if it has several.
    cells: list[str]


@dataclass(frozen=True)
class Row:
    source: str
    line: int
    cells: dict[str, str]
    fault: str = ""  # Why its cells cannot be trusted.

    def __getitem__(self, column: str) -> str:
        """The trimmed cell; empty if the table lacks the column."""
        return self.cells.get(column_name(column), "")

    def error(self, problem: str) -> ValidationError:
        return ValidationError(f"{self.source}, line {self.line}: {problem}")

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.error(f"“{column}” is empty.")
        return self[column]

    def number(self, column: str) -> float:
        text = self.required(column)
        try:
            return read_number(text, column)
        except ValidationError as refusal:
            raise self.error(refusal.messages[0]) from refusal


def within_limits(records: Iterable[Record], source: str, most_rows: int) -> Iterator[Record]:
    """Refuses at the first row too many, and reads no further."""
    cells = 0
    for count, record in enumerate(records, 1):
        cells += len(record.cells)
        if count > most_rows:
            raise TooLarge(f"{source} has more than {most_rows:,} rows. Split it.")
        if cells > MOST_CELLS:
            raise TooLarge(f"{source} has more than {MOST_CELLS:,} cells. Split it.")
        yield record


def read_number(cell: str, what: str) -> float:
    text = cell.translate(_PLAIN_SIGNS)
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        raise ValidationError(f"The comma in {what} “{text}” is ambiguous. Use a decimal point.")
    if _NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
        return value
    raise ValidationError(f"The {what} “{cell[:40]}” is not a number.")


def read_id(cell: str) -> str:
    """Without what a spreadsheet adds when it takes an ID for a number, as in 1,042.0."""
    text = unicodedata.normalize("NFKC", cell)
    number = re.fullmatch(r"(\d+|\d{1,3}(?:[, ]\d{3})+)(?:\.00?)?", text)
    return re.sub("[, ]", "", number[1]) if number else text


def spreadsheet_text(text: str) -> str:
    """Stop a spreadsheet from running the text as a formula."""
    is_formula = text.startswith(tuple("=+-@\t\r")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def tidy(cell: str) -> str:
    """Without the differences that nobody sees: padding, line endings and how accents are kept."""
    text = cell.strip().strip(_INVISIBLE).strip().replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", _PILED_ACCENTS.sub(r"\1", text))


@lru_cache(maxsize=1024)
def column_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).strip().casefold())
