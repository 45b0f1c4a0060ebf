"""This app's parts of the dashboards and of the admin's pages."""

from typing import Any

from django.db.models import Count
from django.http import HttpRequest

from essays.models import Essay
from essays.ranking import next_to_mark, ranking, scoring_version
from essays.results import Result
from lms.cohorts import Cohort
from lms.models import Course, Learner
from lms.registry import Column, Panel


def class_columns(course: Course, learners: list[Learner]) -> list[Column]:
    essays = Essay.objects.filter(learner__course=course).values_list("learner")
    return [Column("Essays", {pk: str(count) for pk, count in essays.annotate(Count("pk"))})]


def rankings(request: Any, cohort: Cohort) -> Panel:
    course = cohort.course
    assignments = list(course.assignments.select_related("scale"))
    wanted = request.GET.get("assignment")
    shown = next((a for a in assignments if a.slug == wanted), next(iter(assignments), None))
    context: dict[str, object] = {"course": course, "assignments": assignments, "shown": shown}
    if shown:
        version, warnings = scoring_version(shown)
        results = ranking(shown)
        context |= {
            "ranking": results,
            "has_bars": any(result.overall.share is not None for result in results),
            "suggested": next_to_mark(shown),
            "may_mark": Course.objects.instructed_by(request.user).contains(course),
            "version": version,
            "warnings": warnings,
        }
    return Panel("essays/rankings.html", context)


def learner_essays(request: HttpRequest, learner: Learner) -> Panel:
    essays = learner.essays.with_results().select_related("assignment__scale").defer("text")
    context = {"course": learner.course, "results": list(map(Result, essays.order_by("pk")))}
    return Panel("essays/learner_essays.html", context)


def essay_context(essay: Essay) -> dict[str, Any]:
    """For an essay's own page, on the site and in the admin."""
    result = Result(essay)
    _, warnings = scoring_version(essay.assignment)
    suggested = next_to_mark(essay.assignment)
    context = {"essay": essay, "result": result, "suggested": suggested, "warnings": warnings}
    if result.standing is None:
        return context
    ranks = {entry.essay.pk: entry.rank for entry in ranking(essay.assignment)}
    return context | {"place": ranks.get(essay.pk), "class_size": len(ranks)}
