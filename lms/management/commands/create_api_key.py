from datetime import timedelta
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import transaction
from django.utils import timezone

from lms.management.base import SiteCommand, by_slug, whole_number
from lms.models import ApiKey, Course


class Command(SiteCommand):
    help = "Create an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="who or what the key is for")
        parser.add_argument(
            "--course",
            action="append",
            default=[],
            metavar="SLUG",
            help="a course that the key may use; repeat for more",
        )
        parser.add_argument("--read-only", action="store_true", help="it may change nothing")
        parser.add_argument(
            "--may-create-courses",
            action="store_true",
            help="it may create courses, and then use them",
        )
        parser.add_argument(
            "--expires-in",
            type=whole_number(1, 3650),
            metavar="DAYS",
            help="without this, it works until it is revoked",
        )

    def handle(
        self, *, name: str, course: list[str], expires_in: int | None, **options: Any
    ) -> None:
        key = ApiKey(
            name=name,
            is_read_only=options["read_only"],
            may_create_courses=options["may_create_courses"],
            expires_at=timezone.now() + timedelta(days=expires_in) if expires_in else None,
        )
        if not (course or key.may_create_courses):
            raise CommandError("Give --course, or --may-create-courses.")
        courses = [by_slug(Course, slug) for slug in course]
        secret = key.generate_secret()
        key.full_clean(exclude=["revoked_at", "last_used_at"])
        with transaction.atomic():
            key.save()
            key.courses.set(courses)
        self.stdout.write(secret)
