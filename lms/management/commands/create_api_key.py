from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from lms.management.base import SiteCommand, by_slug
from lms.models import ApiKey, Course


class Command(SiteCommand):
    help = "Create an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="who or what the key is for")
        parser.add_argument(
            "--course",
            required=True,
            action="append",
            metavar="SLUG",
            help="a course that the key may use; repeat for more",
        )

    def handle(self, *, name: str, course: list[str], **options: Any) -> None:
        courses = [by_slug(Course, slug) for slug in course]
        key = ApiKey(name=name)
        secret = key.generate_secret()
        key.clean_fields(exclude=["revoked_at", "last_used_at"])
        with transaction.atomic():
            key.save()
            key.courses.set(courses)
        self.stdout.write(secret)
