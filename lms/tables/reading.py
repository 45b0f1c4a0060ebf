"""Finds the table in a file: its sheet or separator, its header, and which column is which."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from django.core.exceptions import ValidationError

from lms.decoding import decode
from lms.tables.delimited import SEPARATORS, records_in
from lms.tables.rows import MOST_ROWS, Record, Row, column_name, within_limits
from lms.tables.workbooks import is_workbook, sheets_in

MAX_BYTES = 200 * 2**20
_ROWS_ABOVE_HEADER = 50
_LONGEST_HEADING = 300
_END_OF_PASTED_TABLE = "```"
# What follows a heading without changing its meaning, as in “Mark (out of 20)” or “Name*”.
_ASIDE = re.compile(r"_?(\([^()]*\)|\[[^][]*\]|/_?\d+|[*:])$")

# For each column, the other headings that it goes by. The first that a table has is taken.
OtherNames = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Table:
    source: str
    header: Record
    records: list[Record]
    separator: str = ""  # A workbook has none.
    sheet: str = ""  # Named only if the workbook has others.

    def find(self, names: OtherNames) -> dict[str, int]:
        """The places of those of the columns that the table has."""
        places = _places(self.header.cells, names)
        self.refuse_repeats(self.header.cells[place] for place in places.values())
        return places

    def refuse_repeats(self, headings: Iterable[str]) -> None:
        counts = Counter(map(column_name, self.header.cells))
        for name in map(column_name, headings):
            if name and counts[name] > 1:
                raise ValidationError(f"{self.source} has two columns named “{name}”.")

    def rows(self, places: Mapping[str, int]) -> list[Row]:
        named = [(column_name(name), place) for name, place in places.items()]
        return [
            Row(
                self.source,
                line,
                {name: cells[place] for name, place in named if place < len(cells)},
                self._fault(cells),
            )
            for line, cells in self.records
        ]

    def _fault(self, cells: list[str]) -> str:
        if not any(cells[len(self.header.cells) :]):
            return ""
        return (
            f"There are more cells than the {len(self.header.cells)} columns. "
            f"Put quotes around any text that holds “{self.separator}”."
        )


def read_table(
    path: Path, required: Sequence[str], other_names: OtherNames | None = None
) -> list[Row]:
    """The rows below the header, which is the first row to name all the `required` columns."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValidationError(f"{path}: {error.strerror}.") from error
    return parse_table(data, path.name, required, other_names)


def parse_table(
    data: bytes,
    source: str,
    required: Sequence[str],
    other_names: OtherNames | None = None,
    most_rows: int = MOST_ROWS,
) -> list[Row]:
    names = {**dict.fromkeys(required, ()), **(other_names or {})}
    table = open_table(data, source, names, required, most_rows)
    table.refuse_repeats(table.header.cells)
    places = {heading: place for place, heading in enumerate(table.header.cells)}
    rows = table.rows(places | table.find(names))
    if faulty := next((row for row in rows if row.fault), None):
        raise faulty.error(faulty.fault)
    return rows


def open_table(
    data: bytes,
    source: str,
    names: OtherNames,
    required: Sequence[str] = (),
    most_rows: int = MOST_ROWS,
) -> Table:
    """The table below the row that has most of the `names`. Its rows may have faults."""
    if len(data) > MAX_BYTES:
        raise ValidationError(f"{source} is larger than {MAX_BYTES // 2**20} MB. Split it.")
    records: Iterable[Record]
    if is_workbook(data):
        sheets = sheets_in(data, source)
        sheet, header = _find_header(sheets, source, names, required)
        records, separator, sheet = sheets[sheet], "", sheet if len(sheets) > 1 else ""
    else:
        if "\0" in (text := decode(data)):
            raise ValidationError(
                f"{source} is not a table, or holds NUL characters. Save it as “CSV UTF-8”."
            )
        starts = {each: records_in(text[:100_000], each, source, False) for each in SEPARATORS}
        separator, header = _find_header(starts, source, names, required)
        records, sheet = records_in(text, separator, source), ""

    folded = [cell.casefold() for cell in header.cells]
    after_header = (record for record in records if record.line > header.line)
    below = [
        Record(line, cells)
        for line, cells in within_limits(after_header, source, most_rows)
        if "".join(cells) not in ("", _END_OF_PASTED_TABLE)
        and [cell.casefold() for cell in cells] != folded
    ]
    if not below:
        raise ValidationError(f"{source} has no rows below its header.")
    return Table(source, header, below, separator, sheet)


def _find_header(
    readings: Mapping[str, Iterable[Record]],
    source: str,
    names: OtherNames,
    required: Sequence[str],
) -> tuple[str, Record]:
    """The best of the readings, which are sheets or separators, and its header."""

    def merit(candidate: tuple[str, Record]) -> tuple[int, ...]:
        line, cells = candidate[1]
        found = _places(cells, names)
        # With no heading to go by, a lone cell is more likely a title.
        may_be_header = bool(found) or sum(map(bool, cells)) > 1
        return len(found.keys() & required), len(found), may_be_header, -line, len(cells)

    candidates = [
        (reading, record)
        for reading, records in readings.items()
        for record in islice(records, _ROWS_ABOVE_HEADER)
        if any(record.cells)
    ]
    if not candidates:
        raise ValidationError(f"{source} is empty.")
    reading, header = max(candidates, key=merit)
    if missing := [name for name in required if name not in _places(header.cells, names)]:
        raise ValidationError(
            f"{source} has no column named “{missing[0]}”. "
            f"Its header row must name: {', '.join(required)}."
        )
    return reading, header


def _places(headings: Sequence[str], names: OtherNames) -> dict[str, int]:
    exact = {
        column_name(heading): place
        for place, heading in enumerate(headings)
        if len(heading) <= _LONGEST_HEADING
    }
    # “Score (first)” beside “Score (second)” is no answer to which is the score.
    bare = {name: _ASIDE.sub("", name) for name in exact}
    counts = Counter(bare.values())
    known = {short: exact[name] for name, short in bare.items() if counts[short] == 1} | exact
    places = {}
    for column, others in names.items():
        if found := [known[name] for name in map(column_name, (column, *others)) if name in known]:
            places[column] = found[0]
    return places
