"""Reads tables as people save them, and writes ones that are safe in a spreadsheet."""

from lms.tables.reading import Table, open_table, parse_table, read_table
from lms.tables.rows import Row, spreadsheet_text

__all__ = ["Row", "Table", "open_table", "parse_table", "read_table", "spreadsheet_text"]
