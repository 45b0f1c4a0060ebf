from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest
from django.utils import timezone

from essays.models import Assignment, Essay
from essays.models.essays import EssayQuerySet
from essays.writing.tasks import Task, tasks_of
from lms.access import own_enrolment
from lms.models import Course
from lms.pages import refusals_shown_on


def essays_in(course: Course) -> EssayQuerySet:
    essays = Essay.objects.select_related("assignment__course", "assignment__scale", "learner")
    return essays.filter(assignment__course=course)


def own_task(request: HttpRequest, slug: str, assignment_slug: str) -> Task:
    for task in tasks_of(own_enrolment(request, slug, even_archived=True), slug=assignment_slug):
        return task
    raise Http404


def saves(form: Any) -> bool:
    """False if the form was not sent, or now holds the reasons for its refusal."""
    if form.is_valid():
        with refusals_shown_on(form):
            form.save()
    return form.is_valid()


def warn_if_past_due(request: HttpRequest, assignment: Assignment) -> None:
    """It may be meant, as for work done on paper, so it is not refused."""
    now = timezone.now()
    groups = assignment.group_dates.filter(due_at__lt=now).order_by("group__name")
    names = ", ".join(groups.values_list("group__name", flat=True))
    if assignment.due_at and assignment.due_at < now:
        warning = "The due date has already passed."
    elif names:
        warning = f"The due date has already passed for {names}."
    else:
        return
    if assignment.is_written_here and assignment.accepts_late:
        warning += " What is handed in after it counts as late."
    elif assignment.is_written_here:
        warning += " Late work is off, so learners with that date see “Closed” and cannot hand in."
    messages.warning(request, warning)
