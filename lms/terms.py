"""Starts a new term.

The course's row becomes the archive, so all that learners did stays where it is. A new row takes
its slug and, through `Hook.NEW_TERM`, the very rows of its texts and assignments. Every address
and link that was given out therefore leads to the new term.
"""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from lms import registry
from lms.copies import copy_of
from lms.locks import lock_course, lock_learners
from lms.models import Course
from lms.models.acts import Act, Actor
from lms.models.imports import Upload
from lms.people.courses import slugs_like
from lms.registry import Hook

LONGEST_NAME = 60
_LONGEST_TITLE = 200
_LONGEST_STEM = 32


class NothingToArchive(ValidationError):
    def __init__(self) -> None:
        super().__init__("The course has no learners, so there is no term to end.")


class GradesUnsent(ValidationError):
    def __init__(self, count: int) -> None:
        grades = "1 grade has" if count == 1 else f"{count:,} grades have"
        super().__init__(f"{grades} not reached the LMS, and none is sent after the term ends.")


def unsent_grades(course: Course) -> int:
    return sum(registry.call(Hook.UNSENT_GRADES, course))


def usual_name(course: Course) -> str:
    with timezone.override(course.time_zone or None):
        return f"until {timezone.localdate():%B %Y}"


@transaction.atomic
def start_new_term(
    course: Course, name: str = "", by: Actor = None, *, drop_unsent_grades: bool = False
) -> tuple[Course, Course]:
    """The new term, and the archive, whose title ends with `name`."""
    # Work under way must end first. It could not commit past the full lock.
    lock_course(course)
    lock_learners(*course.learners.values_list("pk", flat=True))
    # A full lock, so that nothing can be added to the course meanwhile.
    archive = Course.objects.select_for_update().get(pk=course.pk)
    if not (learners := list(archive.learners.values_list("pk", flat=True))):
        raise NothingToArchive
    lock_learners(*learners)
    if not drop_unsent_grades and (unsent := unsent_grades(archive)):
        raise GradesUnsent(unsent)
    new = copy_of(archive)
    _archive(archive, name or usual_name(archive))
    new.save()
    new.instructors.set(archive.instructors.all())
    new.api_keys.set(archive.api_keys.all())
    archive.invitations.revoke()
    Upload.objects.filter(course=archive).delete()
    Act.objects.filter(course=new.slug).update(course=archive.slug)
    Act.objects.record(Act.Kind.NEW_TERM, by, new, about=archive.slug)
    registry.call(Hook.NEW_TERM, archive, new)
    return new, archive


def _archive(course: Course, name: str) -> None:
    course.archived_at = now = timezone.now()
    slugs = slugs_like(f"{course.slug[:_LONGEST_STEM]}-{now:%Y-%m}")
    course.slug = next(slug for slug in slugs if not Course.objects.filter(slug=slug).exists())
    ending = f" ({name})"
    course.title = Truncator(course.title).chars(_LONGEST_TITLE - len(ending)) + ending
    course.save()
