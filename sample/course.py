"""Builds the sample course: model-written texts and essays, model-labelled, a simulated class."""

import json
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction

from comprehension.simulation import simulate
from comprehension.texts import COLUMNS, import_sentences
from essays.marking import hand_in, set_mark
from essays.models import Assignment, Essay, Scale
from lms.jobs import Report
from lms.models import Course, Learner
from lms.tables import read_table

SLUG = "demo"
TITLE = "Sample course (model-written, simulated)"
CONTENT = Path(__file__).parent / "content"
CLASS_SIZE = 30
HITS_EACH = 15


def sample_course(report: Report) -> tuple[Course, Scale]:
    """The course and its scale, built if they are missing. An interrupted build carries on."""
    course = Course.objects.filter(is_sample=True).first()
    if course is None and Course.objects.filter(slug=SLUG).exists():
        raise ValidationError(
            f"A course of yours is named {SLUG}. Set LINGAUGE_HOME to another folder for the demo."
        )
    course = course or Course.objects.create(slug=SLUG, title=TITLE, language="de", is_sample=True)
    if not course.learners.exists():
        import_sentences(course, read_table(CONTENT / "stories.csv", COLUMNS), "Stories")
        simulate(course, CLASS_SIZE, CLASS_SIZE * HITS_EACH, seed=0, report=report)
    if not course.scales.exists():
        _add_essays(course, list(course.learners.filter(is_simulated=True).order_by("pk")))
    return course, course.scales.earliest("pk")


@transaction.atomic
def _add_essays(course: Course, learners: list[Learner]) -> None:
    # The scale outlives its course, if that is deleted.
    fields = {
        "slug": SLUG,
        "title": "Sample scale (model-labelled marks)",
        "minimum": 0,
        "maximum": 20,
    }
    scale = Scale.objects.filter(**fields).first() or Scale(**fields)
    scale.full_clean()
    scale.save()
    scale.courses.add(course)
    assignments = {
        task["slug"]: Assignment.objects.create(course=course, scale=scale, **task)
        for task in json.loads((CONTENT / "assignments.json").read_text(encoding="utf-8"))
    }
    for row in read_table(CONTENT / "essays.csv", ["assignment", "learner", "text", "score"]):
        assignment, learner = assignments[row["assignment"]], learners[int(row["learner"]) - 1]
        essay = hand_in(Essay(assignment=assignment, learner=learner, text=row["text"]))
        set_mark(essay, row.number("score") if row["score"] else None, by=None)
