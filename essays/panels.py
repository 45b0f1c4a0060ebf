"""This app's parts of the dashboards and of the admin's pages."""

from django.db.models import Count
from django.http import HttpRequest

from essays.apps import KIND
from essays.models import Essay
from essays.ranking import ranking
from lms.models import Course, Learner, ModelVersion
from lms.registry import Column, Panel


def class_columns(course: Course) -> list[Column]:
    essays = Essay.objects.filter(learner__course=course).values_list("learner")
    return [Column("Essays", {pk: str(count) for pk, count in essays.annotate(Count("pk"))})]


def rankings(request: HttpRequest, course: Course) -> Panel:
    assignments = list(course.assignments.select_related("scale"))
    wanted = request.GET.get("assignment")
    shown = next((a for a in assignments if a.slug == wanted), next(iter(assignments), None))
    context: dict[str, object] = {"course": course, "assignments": assignments, "shown": shown}
    if shown:
        version = ModelVersion.objects.live_for(shown.scale, KIND)
        low, width = shown.scale.minimum, shown.scale.maximum - shown.scale.minimum
        rows = [(rank, e, ((e.mark_or_score or 0) - low) / width) for rank, e in ranking(shown)]
        context |= {"ranking": rows, "version": version}
    return Panel("essays/rankings.html", context)


def learner_essays(request: HttpRequest, learner: Learner) -> Panel:
    essays = learner.essays.with_results().select_related("assignment__scale").defer("text")
    context = {"course": learner.course, "essays": essays.order_by("pk")}
    return Panel("essays/learner_essays.html", context)
