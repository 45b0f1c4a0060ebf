import csv
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comprehension.engine.tokens import tokenise
from comprehension.texts.file_links import links_for
from comprehension.texts.importing import COLUMNS
from lms.management.base import FileCommand, progress_bar
from lms.tables import open_table
from lms.tables.reading import MAX_BYTES

# Time and memory grow with the product of the two sides' lengths.
MOST_CHARACTERS = 10_000


class Command(FileCommand):
    help = "Print a table of foreign and english sentences as CSV, with its links column filled."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--tokenized", action="store_true", help="the tokens are already separated by spaces"
        )

    def handle(self, *, file: Path, tokenized: bool, **options: Any) -> None:
        names = dict.fromkeys([*COLUMNS, "links"], ())
        with file.open("rb") as source:
            table = open_table(source.read(MAX_BYTES + 1), file.name, names, COLUMNS)
        header, places = table.header.cells, table.find(names)
        split = str.split if tokenized else tokenise
        pairs = []
        for row in table.rows(places):
            foreign, english = (split(row[column]) for column in COLUMNS)
            if row.fault:
                raise row.error(row.fault)
            if max(len(row[column]) for column in COLUMNS) > MOST_CHARACTERS:
                raise row.error(f"A cell has over {MOST_CHARACTERS:,} characters. Split the row.")
            pairs.append((foreign, english))
        with progress_bar() as report:
            found = links_for(pairs, report)

        if "links" not in places:
            header, places["links"] = [*header, "links"], len(header)
        output = csv.writer(self.stdout, lineterminator="\n")
        output.writerow(header)
        for (_, cells), pair, links in zip(table.records, pairs, found, strict=True):
            filled = {places["links"]: links}
            if not tokenized:
                filled |= {places[c]: " ".join(side) for c, side in zip(COLUMNS, pair, strict=True)}
            cells = cells + [""] * len(header)
            output.writerow(filled.get(place, cells[place]) for place in range(len(header)))
