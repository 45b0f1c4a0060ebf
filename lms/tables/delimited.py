"""Tables saved as text, with commas or the like between their cells."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from lms.tables.rows import MOST_COLUMNS, Record, Row, tidy

SEPARATORS = ",;\t|"

csv.field_size_limit(2**31 - 1)  # The whole file has a limit instead.


def records_in(text: str, separator: str, source: str, strict: bool = True) -> Iterator[Record]:
    """Without the empty ones, of which a spreadsheet may write a million."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if strict and len(cells) > MOST_COLUMNS:
                raise Row(source, line, {}).error(f"It has more than {MOST_COLUMNS:,} cells.")
            if "".join(cells).strip():
                yield Record(line, [cell and tidy(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:  # Read leniently, a stray quote would swallow the rows after it.
        raise Row(source, line, {}).error(
            "A quotation mark opens a cell but does not close it. "
            "Put quotes around the whole cell, and double those inside it."
        ) from error


def with_cells(text: str, separator: str, changes: Mapping[int, Mapping[int, str]]) -> str:
    """The text with new cells, given by line and column. Every other character is kept."""
    cell = re.compile(rf' *"(?:[^"]|"")*+"|[^{re.escape(separator)}\r\n]*')
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    pieces, position = [], 0
    for line, cells in sorted(changes.items()):
        pieces.append(text[position : line_starts[line - 1]])
        position = line_starts[line - 1]
        for column in range(max(cells, default=-1) + 1):
            if column:  # A short row gains the separators that it lacks.
                pieces.append(separator)
                position += text.startswith(separator, position)
            old = next(cell.finditer(text, position))[0]
            pieces.append(_quoted(cells[column]) if column in cells else old)
            position += len(old)
    return "".join(pieces) + text[position:]


def _quoted(cell: str) -> str:
    return cell if re.fullmatch(r"[\w.]*", cell) else '"' + cell.replace('"', '""') + '"'
