"""Builds the sample course: model-written texts and essays, model-labelled, a simulated class."""

from pathlib import Path

from django.core.exceptions import ValidationError

from comprehension.simulation import simulate
from comprehension.texts.importing import COLUMNS, import_sentences
from essays.models import Scale
from lms.jobs import Report
from lms.models import Course
from lms.tables import read_table
from sample.writing import add_writing

SLUG = "demo"
TITLE = "Sample course (model-written, simulated)"
CONTENT = Path(__file__).parent / "content"
CLASS_SIZE = 30
HITS_EACH = 15
GROUPS = ("Class A", "Class B")


def sample_course(report: Report) -> tuple[Course, Scale]:
    """The course and the scale to train, built if missing. An interrupted build carries on."""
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
        _form_groups(course)
        add_writing(course, CONTENT)
    return course, course.scales.earliest("pk")


def _form_groups(course: Course) -> None:
    learners = list(course.learners.order_by("pk"))
    size = CLASS_SIZE // len(GROUPS)
    for number, name in enumerate(GROUPS):
        group, _ = course.groups.get_or_create(name=name)
        group.learners.set(learners[number * size : (number + 1) * size])
