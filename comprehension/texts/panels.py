from django.db.models import Count
from django.http import HttpRequest
from django.urls import reverse

from comprehension.engine.prose import as_written
from comprehension.models import Sentence
from comprehension.texts import review
from lms.cohorts import Cohort
from lms.models import Course
from lms.registry import Panel, Step

_SENTENCES_SHOWN = 5


def first_steps(course: Course) -> list[Step]:
    url = reverse("texts" if course.texts.exists() else "text-new", args=[course.slug])
    advice = "Paste or upload it, check its translation, and let the class in."
    is_done = Sentence.objects.playable_in(course).exists()
    return [Step(20, "Add and publish a text", advice, url, is_done)]


def open_reports(request: HttpRequest, cohort: Cohort) -> Panel | None:
    """From every group, since they all share the texts."""
    reports = review.open_reports().filter(sentence__text__course=cohort.course)
    counted = reports.values("sentence", "sentence__foreign").annotate(total=Count("pk"))
    if not (reported := list(counted.order_by("-total", "sentence"))):
        return None
    context = {
        "course": cohort.course,
        "reported": [
            row | {"foreign": as_written(row["sentence__foreign"])}
            for row in reported[:_SENTENCES_SHOWN]
        ],
        "more": len(reported[_SENTENCES_SHOWN:]),
    }
    return Panel("comprehension/texts/reports_panel.html", context)
