from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comprehension.texts.importing import COLUMNS, import_sentences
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
        self.say(f"Sentences added to {course}: {imported.added:,}.")
        if imported.given_links:
            self.say(f"Given new links: {imported.given_links:,}.")
        if imported.already_there:
            self.say(f"Already there, and left as they are: {imported.already_there:,}.")
        if imported.unplayable:
            self.say(
                f"{imported.unplayable:,} cannot be played, because no word to guess is linked to "
                "its translation. Link them on the text's page, or with align_texts."
            )
