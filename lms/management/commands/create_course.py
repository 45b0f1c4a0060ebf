from typing import Any

from django.core.management.base import CommandParser

from lms.management.base import SiteCommand
from lms.models import Course


class Command(SiteCommand):
    help = "Create an empty course."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="names the course in addresses and commands")
        parser.add_argument("--language", required=True, help="the language's code, such as de")
        parser.add_argument("--title", help="what pages call it (default: the slug)")

    def handle(self, *, slug: str, language: str, title: str | None, **options: Any) -> None:
        course = Course(slug=slug, language=language, title=title or slug)
        course.full_clean()
        course.save()
        self.say(f"Created the course {slug}.")
