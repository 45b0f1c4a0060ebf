from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from lms.backups.files import back_up, is_in_use
from lms.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "Write everything that the site holds to one file, while it runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="write over an existing file")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if not is_in_use():  # A scheduled job that lacks the site's settings would hide this.
            raise CommandError(
                "This site has no course and no user. Are LINGAUGE_HOME and DATABASE_URL right?"
            )
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        if file.is_dir() or file.resolve() == Path(settings.DATABASES["default"]["NAME"]):
            raise CommandError(f"{file} cannot be a backup. Name a new file.")
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Name a new file, or pass --replace.")
        with progress_bar() as report:
            back_up(file, report)
        self.say(f"Wrote {file}, {file.stat().st_size / 1e6:,.1f} MB.")
