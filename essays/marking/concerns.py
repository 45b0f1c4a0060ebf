"""Learners whose essays call for the teacher's attention."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from essays.marking.stages import GIVEN_MARK
from essays.models import Assignment, Essay
from lms.cohorts import Cohort
from lms.registry import Concern

# Far below is this share of the scale and, against the class, this many standard deviations too.
FAR = 0.25
DEVIATIONS = 1.5
FEWEST_CLASS_MARKS = 5


class _Work(NamedTuple):
    assignment: Assignment
    mark: float | None
    flags: list[str]


class _Class(NamedTuple):
    middle: float
    deviation: float


def concerns(cohort: Cohort) -> list[Concern]:
    assignments = cohort.course.assignments.select_related("scale").in_bulk()
    # The whole class, so that a learner's reasons do not change with the choice of group.
    essays = Essay.objects.filter(Cohort(cohort.course).includes())
    flagged = essays.filter(appraisal__isnull=False).exclude(appraisal__flags=[])
    flags = dict(flagged.values_list("pk", "appraisal__flags"))
    histories, marks = defaultdict(list), defaultdict(list)
    rows = essays.order_by("handed_in_at", "pk").values_list(
        "pk", "learner", "assignment", GIVEN_MARK
    )
    for pk, learner, assignment, mark in rows:
        if assignment not in assignments:  # It was set a moment ago.
            continue
        histories[learner].append(_Work(assignments[assignment], mark, flags.get(pk, [])))
        if mark is not None:
            marks[assignment].append(mark)
    classes = {
        assignment: _Class(median(given), float(np.std(given)))
        for assignment, given in marks.items()
        if len(given) >= FEWEST_CLASS_MARKS
    }
    return [
        Concern(learner, reason, urgency)
        for learner in cohort.learners.values_list("pk", flat=True)
        for reason, urgency in _reasons(histories[learner], classes)
    ]


def _reasons(history: list[_Work], classes: Mapping[int, _Class]) -> Iterator[tuple[str, float]]:
    marked = [(n, work.mark) for n, work in enumerate(history) if work.mark is not None]
    latest, mark = marked.pop() if marked else (0, None)
    for work in history[latest:]:
        if work.flags:
            yield f"Their essay “{work.assignment}” is flagged: {', '.join(work.flags)}.", 0.4
    if mark is None:
        return
    assignment = history[latest].assignment
    scale = assignment.scale
    far = FAR * (scale.maximum - scale.minimum)
    usual = classes.get(assignment.pk)
    earlier = [given for n, given in marked if history[n].assignment.scale_id == scale.pk]
    if usual and usual.middle - mark >= max(far, DEVIATIONS * usual.deviation):
        below = f"the class's {scale.show_mark(usual.middle)}"
    elif earlier and fmean(earlier) - mark >= far:
        below = f"their earlier average of {scale.show_mark(fmean(earlier))}"
    else:
        return
    yield f"Got {scale.show_mark(mark)} for “{assignment}”, far below {below}.", 0.6
