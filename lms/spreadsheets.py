"""Writes a table as a download in which text stays text."""

import csv
import io
from collections.abc import Sequence

from django.http import FileResponse, Http404

from lms.tables import spreadsheet_text

Table = Sequence[Sequence[str | float | None]]  # The first row is the header. None is blank.
_WIDEST_COLUMN_PIXELS = 400


def download(table: Table, name: str, extension: str) -> FileResponse:
    if extension not in _FORMATS:
        raise Http404
    write, content_type = _FORMATS[extension]
    return FileResponse(
        io.BytesIO(write(table)),
        as_attachment=True,
        filename=f"{name}.{extension}",
        content_type=content_type,
    )


def as_csv(table: Table) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows(map(_csv_cell, row) for row in table)
    return output.getvalue().encode("utf-8-sig")  # Without the mark, Excel does not read UTF-8.


def as_xlsx(table: Table) -> bytes:
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        # The format keeps a cell text when someone edits it.
        text, heading = (book.add_format({"num_format": "@", "bold": on}) for on in (False, True))
        for row, cells in enumerate(table):
            for column, cell in enumerate(cells):
                if isinstance(cell, int | float):
                    sheet.write_number(row, column, cell)
                elif cell:
                    sheet.write_string(row, column, cell, text if row else heading)
        sheet.freeze_panes(1, 0)
        sheet.autofit(_WIDEST_COLUMN_PIXELS)
    return output.getvalue()


def _csv_cell(cell: str | float | None) -> str:
    return f"{cell:.12g}" if isinstance(cell, int | float) else spreadsheet_text(cell or "")


_FORMATS = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
