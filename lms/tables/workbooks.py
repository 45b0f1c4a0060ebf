"""Tables saved as Excel workbooks."""

import re
from datetime import datetime, time
from io import BytesIO
from zipfile import ZipFile

from django.core.exceptions import ValidationError

from lms.confinement import Overrun, confined
from lms.tables.rows import MOST_CELLS, Record, TooLarge, tidy
from lms.zips import unpack

MAX_UNPACKED_BYTES = 200 * 2**20
_SECONDS, _SECONDS_A_MEGABYTE = 5, 2
_CELL = re.compile(rb'r(?<=\sr)="([A-Z]{1,3})(\d{1,7})"')  # A letter first makes it quick.
_SHARED_TEXT = re.compile(rb't="s"[^<]{0,200}<v>(\d{1,9})<')


def is_workbook(data: bytes) -> bool:
    """Or another kind of office file, which is then refused by name."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets_in(data: bytes, source: str) -> dict[str, list[Record]]:
    """The visible sheets, by name, without their empty rows."""
    seconds = _SECONDS + _SECONDS_A_MEGABYTE * (len(data) >> 20)
    try:
        return confined(_sheets_in, data, source, seconds=seconds)
    except Overrun as limit:
        raise TooLarge(
            f"Reading {source} takes more than {limit}. Split it, or save it as CSV."
        ) from None


def _sheets_in(data: bytes, source: str) -> dict[str, list[Record]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = {}
    try:
        _refuse_if_too_large(data, source)
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
        for about in workbook.sheets_metadata:
            if (about.typ, about.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                grid = [["" if cell == "" else _shown(cell) for cell in row] for row in values]
                for (top, left), (bottom, _) in sheet.merged_cell_ranges:
                    for row in grid[top + 1 : bottom + 1]:  # Such as one group beside its members.
                        row[left : left + 1] = grid[top][left : left + 1]
                sheets[about.name] = [Record(n, row) for n, row in enumerate(grid, 1) if any(row)]
    except (ValidationError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Some cells make calamine panic, which is no `Exception`.
        raise ValidationError(
            f"{source} is not a table that can be read. "
            "Save it as an Excel workbook (.xlsx) with no password, or as CSV."
        ) from error
    return sheets


def _refuse_if_too_large(data: bytes, source: str) -> None:
    """Before it is loaded, which lays out every empty cell and copies each text into its cells."""
    too_large = TooLarge(
        f"{source} unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB or {MOST_CELLS:,} cells. "
        "Copy the table into a new workbook, or split it."
    )
    with ZipFile(BytesIO(data)) as archive:
        archive.getinfo("xl/workbook.xml")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large
        parts = {
            part.filename: unpack(archive, part)
            for part in archive.infolist()
            if part.filename.endswith(".xml")
        }
    sizes = dict(enumerate(map(len, parts.get("xl/sharedStrings.xml", b"").split(b"</si>"))))
    cells = characters = 0
    for part in parts.values():
        columns, height = set(), 0
        for place in _CELL.finditer(part):
            columns.add(place[1])
            height = max(height, int(place[2]))
        cells += height * max(map(_column_number, columns), default=0)
        characters += sum(sizes.get(int(use[1]), 0) for use in _SHARED_TEXT.finditer(part))
    if cells > MOST_CELLS or characters > MAX_UNPACKED_BYTES:
        raise too_large


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _shown(value: object) -> str:
    """As Excel's General format shows it, so that the ID 1042 does not become 1042.0."""
    match value:
        case str():
            return tidy(value.replace("\0", ""))
        case bool():
            return str(value).upper()
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
        case datetime() if value.time() == time():
            return str(value.date())
    return str(getattr(value, "value", value))  # An error's value is text such as #DIV/0!
