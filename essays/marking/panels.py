"""Marking's parts of the dashboards and of the admin's pages."""

from collections import Counter
from typing import Any

from django.http import HttpRequest

from essays.marking.history import chart_of
from essays.marking.queue import queue
from essays.marking.stages import GIVEN_MARK, STAGE, essays_of, progress
from essays.models import Essay
from essays.ranking import places, scoring_version
from essays.results import Result
from lms.cohorts import Cohort
from lms.models import Course, Learner
from lms.registry import Column, Panel


def class_columns(course: Course, learners: list[Learner]) -> list[Column]:
    scales = {each.pk: each.scale for each in course.assignments.select_related("scale")}
    if not scales:
        return []
    essays = Essay.objects.filter(learner__in=learners, assignment__in=scales)
    rows = essays.order_by("handed_in_at", "pk").values_list("learner", "assignment", GIVEN_MARK)
    counts = Counter(learner for learner, _, _ in rows)
    latest = {pk: (scales[task], mark) for pk, task, mark in rows if mark is not None}
    marks = {
        pk: scale.show_mark(mark) + ("" if scale.labels else f" / {scale.maximum:g}")
        for pk, (scale, mark) in latest.items()
    }
    return [
        Column("Essays", {pk: str(count) for pk, count in counts.items()}),
        Column("Latest mark", marks),
    ]


def waiting(request: HttpRequest, cohort: Cohort) -> Panel | None:
    if not (assignments := list(cohort.course.assignments.all())):
        return None
    counts = progress(cohort, assignments)
    rows = [
        (assignment, found)
        for assignment in assignments
        if (found := counts.get(assignment.pk)) and (found["to_mark"] or found["to_release"])
    ]
    context = {"course": cohort.course, "cohort": cohort, "rows": rows, "has_essays": bool(counts)}
    return Panel("essays/marking/waiting.html", context)


def learner_essays(request: HttpRequest, learner: Learner) -> Panel:
    essays = learner.essays.with_results().select_related("assignment__scale", "release")
    in_order = essays.annotate(stage=STAGE).defer("text").order_by("handed_in_at", "pk")
    results = list(map(Result, in_order))
    context = {"course": learner.course, "results": results, "chart": chart_of(learner, results)}
    return Panel("essays/marking/learner_essays.html", context)


def essay_context(essay: Essay) -> dict[str, Any]:
    """For an essay's own page, on the site and in the admin."""
    result, assignment = Result(essay), essay.assignment
    everyone = Cohort(assignment.course)
    context = {
        "essay": essay,
        "result": result,
        "is_suggested": queue(everyone, assignment).values_list("pk").first() == (essay.pk,),
        "warnings": scoring_version(assignment)[1],
        "stage": Essay.objects.values_list(STAGE, flat=True).filter(pk=essay.pk).first(),
    }
    if result.standing is None or essay.learner.is_trial:
        return context
    ranks = {p.essay_id: p.rank for p in places(essays_of(everyone, assignment), result.scale)}
    return context | {"place": ranks.get(essay.pk), "class_size": len(ranks)}
