"""What writing adds to the core's pages."""

from collections import defaultdict

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from essays.models import Essay
from essays.writing.dates import Timetable
from essays.writing.tasks import Task, tasks_of
from lms.cohorts import Cohort
from lms.models import Course, Learner
from lms.registry import Concern, Panel, Step


def own_essays(request: HttpRequest, learner: Learner) -> Panel | None:
    tasks = sorted(tasks_of(learner), key=_most_pressing_first)
    context = {"course": learner.course, "tasks": tasks}
    return Panel("essays/writing/own_essays.html", context) if tasks else None


def first_steps(course: Course) -> list[Step]:
    about = "Give a prompt, a due date and the scale that you mark on."
    url = reverse("assignment-new", args=[course.slug])
    return [Step(30, "Set an essay", about, url, course.assignments.exists())]


def overdue(cohort: Cohort) -> list[Concern]:
    """Not of assignments that are run elsewhere, whose essays may only be waiting for import."""
    assignments = list(cohort.course.assignments.filter(is_written_here=True))
    timetable, now = Timetable(assignments), timezone.now()
    essays = Essay.objects.filter(assignment__in=assignments)
    handed_in = set(essays.values_list("assignment", "learner"))
    missing = defaultdict(list)
    for pk in cohort.learners.values_list("pk", flat=True):
        for each in assignments:
            if (each.pk, pk) not in handed_in and timetable.dates(each, pk).is_late(now):
                missing[pk].append(each.title)
    return [
        Concern(pk, _describe(titles), min(1, 0.3 + 0.2 * len(titles)))
        for pk, titles in missing.items()
    ]


def _describe(titles: list[str]) -> str:
    if len(titles) == 1:
        return f"“{titles[0]}” is overdue."
    return f"{len(titles)} essays are overdue, among them “{titles[-1]}”."


def _most_pressing_first(task: Task) -> tuple[int, float]:
    if task.essay is None and not task.obstacle:
        return 0, task.dates.due_at.timestamp() if task.dates.due_at else float("inf")
    return 1, -task.assignment.pk
