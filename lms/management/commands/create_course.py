from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from lms.management.base import SiteCommand
from lms.models import Course


class Command(SiteCommand):
    help = "Create an empty course."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="names the course in addresses and commands")
        parser.add_argument("--language", required=True, help="the language's code, such as de")
        parser.add_argument("--title", help="what pages call it (default: the slug)")
        parser.add_argument(
            "--instructor", metavar="USERNAME", help="an existing user who teaches it"
        )

    def handle(
        self, *, slug: str, language: str, title: str | None, instructor: str | None, **options: Any
    ) -> None:
        teachers = list(User.objects.filter(username=instructor)) if instructor else []
        if instructor and not teachers:
            raise CommandError(f"There is no user “{instructor}”. Add one in the admin first.")
        course = Course(slug=slug, language=language, title=title or slug)
        course.full_clean()
        with transaction.atomic():
            course.save()
            course.instructors.set(teachers)
        self.say(f"Created the course {slug}.")
