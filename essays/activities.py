"""Assignments, as things that an LMS links to."""

from datetime import datetime

from django.db.models import Min
from django.urls import reverse

from essays.copying import copy_assignment
from essays.writing.tasks import tasks_of
from lms.activities import Activity, ActivityKind
from lms.models import Course, Learner


def _assignments(course: Course) -> list[Activity]:
    rows = course.assignments.annotate(first_group=Min("group_dates__opens_at")).order_by("pk")
    return [
        Activity(
            "essay",
            each.pk,
            each.title,
            teachers_path=each.get_absolute_url(),
            learners_path=reverse("write", args=[course.slug, each.slug]),
            obstacle="" if each.is_written_here else "Not written on this site",
            opens_at=_first_opening(each.opens_at, each.first_group),
            due_at=each.due_at,
        )
        for each in rows
    ]


def _first_opening(usual: datetime | None, of_group: datetime | None) -> datetime | None:
    """An LMS locks the link until then, and must not keep out a group that starts sooner."""
    return min(usual, of_group) if usual and of_group else usual


def _why_closed(assignment_id: int, learner: Learner) -> str:
    """The essay's own page explains its dates."""
    if tasks_of(learner, pk=assignment_id):
        return ""
    return "This essay is not handed in here. You will see it once your teacher has added yours."


ESSAY = ActivityKind(
    position=3,
    heading="Essays",
    in_course=_assignments,
    why_closed=_why_closed,
    copy=copy_assignment,
    maker=("Set an essay", "assignment-new"),
)
