"""The sample course's scales, assignments and essays."""

import json
from itertools import cycle
from pathlib import Path
from typing import Any

from django.db import transaction

from essays.marking.marks import set_mark
from essays.marking.outcomes import outcomes
from essays.marking.releasing import release
from essays.marking.stages import essays_of
from essays.models import Assignment, Essay, Scale
from essays.writing.assignments import set_assignment
from essays.writing.handing_in import hand_in
from lms.cohorts import Cohort
from lms.models import Course
from lms.tables import read_table

FIRST_LANGUAGES = ("Spanish", "Chinese", "", "Polish")  # Dealt out in turn. Some have none.


@transaction.atomic
def add_writing(course: Course, content: Path) -> None:
    learners = list(course.learners.filter(is_simulated=True).order_by("pk"))
    for learner, language in zip(learners, cycle(FIRST_LANGUAGES)):
        learner.first_language = language
        learner.save(update_fields=["first_language"])
    scales = {fields["slug"]: _scale(course, fields) for fields in _load(content / "scales.json")}
    assignments = {
        task["slug"]: set_assignment(
            Assignment(course=course, **task | {"scale": scales[task["scale"]]})
        )
        for task in _load(content / "assignments.json")
    }
    # The further ones are on the other scale, or are there to be flagged.
    for name in ("essays.csv", "further_essays.csv"):
        for row in read_table(content / name, ["assignment", "learner", "text"]):
            assignment, learner = assignments[row["assignment"]], learners[int(row["learner"]) - 1]
            essay = hand_in(Essay(assignment=assignment, learner=learner, text=row["text"]))
            criteria = {each: row[each.lower()] or None for each in assignment.scale.criteria}
            set_mark(essay, row["score"] or None, by=None, criteria=criteria)
    _release_to_one_group(Cohort(course, course.groups.first()), next(iter(assignments.values())))


def _release_to_one_group(cohort: Cohort, assignment: Assignment) -> None:
    offers = outcomes(essays_of(cohort, assignment), assignment.scale)
    release(cohort, assignment, by=None, marks=[offer.token for offer in offers])


def _scale(course: Course, fields: dict[str, Any]) -> Scale:
    # A scale outlives its course, if that is deleted.
    scale = Scale.objects.filter(slug=fields["slug"], title=fields["title"]).first()
    if scale is None:
        scale = Scale(**fields)
        scale.full_clean()
        scale.save()
    scale.courses.add(course)
    return scale


def _load(path: Path) -> list[dict[str, Any]]:
    return json.loads(path.read_text(encoding="utf-8"))
