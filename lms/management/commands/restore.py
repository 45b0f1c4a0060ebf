from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from lms.backups.files import is_in_use, restore
from lms.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "Put a backup into this site, on SQLite or PostgreSQL. Stop the site first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="discard all that the site has")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if is_in_use() and not replace:
            raise CommandError("This site has courses or users. To discard them, pass --replace.")
        with progress_bar() as report:
            restore(file, report)
        self.say(f"Restored {file}.")
