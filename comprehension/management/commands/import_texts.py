from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comprehension.texts import COLUMNS, import_sentences
from lms.management.base import SiteCommand, by_slug
from lms.models import Course
from lms.tables import read_table


class Command(SiteCommand):
    help = "Add sentences to a course, from a table of foreign, english, links and optional title."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--course", required=True, metavar="SLUG")

    def handle(self, *, file: Path, course: str, **options: Any) -> None:
        imported = import_sentences(by_slug(Course, course), read_table(file, COLUMNS), file.stem)
        self.say(f"Added {imported.added:,} sentences to {course}.")
        if imported.given_links:
            self.say(f"Gave links to {imported.given_links:,} that had none.")
        if imported.already_there:
            self.say(f"Skipped {imported.already_there:,} that it already has.")
        if imported.unplayable:
            self.say(
                f"{imported.unplayable:,} cannot be played, because no word to guess is linked to "
                "its translation. Give them links, in the admin or in a “links” column."
            )
