"""Takes assignments to a copied course, or into a new term."""

from datetime import datetime

from django.utils import timezone

from essays.models import Assignment
from essays.writing.assignments import set_assignment
from essays.writing.scales import add_scale
from essays.writing.slugs import free_slug
from lms.copies import copy_of, repoint
from lms.models import Course


def copy_assignment(assignment_id: int, course: Course) -> int:
    """With a scale of its own: to share one would let a stranger's marks teach its model."""
    source = Assignment.objects.select_related("scale").get(pk=assignment_id)
    is_shared = course.scales.contains(source.scale)  # Staff have decided that.
    copy = copy_of(
        source,
        course=course,
        slug=free_slug(source.slug, course.assignments.all()),
        scale=source.scale if is_shared else add_scale(course, copy_of(source.scale)),
        **_dates_for_a_new_class(source),
    )
    return set_assignment(copy).pk


def hand_over_assignments(archive: Course, course: Course) -> None:
    """The assignments move, so that their IDs hold. Last term's essays are given exact copies."""
    course.scales.set(archive.scales.all())
    copies = {}
    for assignment in archive.assignments.select_for_update():
        moved = Assignment.objects.filter(pk=assignment.pk)
        moved.update(course=course, **_dates_for_a_new_class(assignment))
        copy = copy_of(assignment)
        copy.save()
        Assignment.objects.filter(pk=copy.pk).update(created_at=assignment.created_at)
        copies[assignment.pk] = copy.pk
    repoint(Assignment, copies)


def _dates_for_a_new_class(assignment: Assignment) -> dict[str, datetime | None]:
    """An old due date would shut them out. A prompt that is still secret stays so."""
    is_secret = assignment.opens_at and assignment.opens_at > timezone.now()
    return {"opens_at": assignment.opens_at if is_secret else None, "due_at": None}
