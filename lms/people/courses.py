"""Starts a course and changes its settings."""

from collections.abc import Iterator
from itertools import count

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify

from lms.archives import refuse_if_archived
from lms.models import Course
from lms.people.accounts import is_lms_account

START_COURSES = "lms.add_course"
_LONGEST_STEM = 40


def may_start_courses(user: User) -> bool:
    if is_lms_account(user):
        return False  # Their LMS's courses come by launching.
    return user.has_perm(START_COURSES) or Course.objects.instructed_by(user).exists()


@transaction.atomic
def start_course(teacher: User, title: str, language: str, time_zone: str = "") -> Course:
    User.objects.select_for_update(no_key=True).get(pk=teacher.pk)  # A double click makes one.
    if Course.objects.instructed_by(teacher).filter(title=title).exists():
        raise ValidationError({"title": "You already teach a course with this title."})
    course = create_course(title, language, time_zone)
    course.instructors.add(teacher)
    return course


def create_course(title: str, language: str, time_zone: str = "") -> Course:
    fields = {"title": title, "language": language, "time_zone": time_zone}
    slugs = slugs_like(slugify(title) or slugify(language))
    attempts = (Course.objects.get_or_create(slug=slug, defaults=fields) for slug in slugs)
    return next(course for course, is_new in attempts if is_new)


def slugs_like(stem: str) -> Iterator[str]:
    stem = stem[:_LONGEST_STEM].strip("-")
    return (stem if number == 1 else f"{stem}-{number}" for number in count(1))


def language_is_fixed(course: Course) -> bool:
    """Texts were split, linked and played in the course's language."""
    return Course.objects.filter(pk=course.pk, texts__isnull=False).exists()


@transaction.atomic
def change_course(course: Course, title: str, language: str, time_zone: str) -> None:
    stored = Course.objects.select_for_update().get(pk=course.pk)
    refuse_if_archived(stored)
    if language != stored.language and language_is_fixed(course):
        raise ValidationError(
            {"language": "The language cannot change, because the course has texts in it."}
        )
    course.title, course.language, course.time_zone = title, language, time_zone
    course.save(update_fields=["title", "language", "time_zone"])
