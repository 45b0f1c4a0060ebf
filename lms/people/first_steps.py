from django.urls import reverse

from lms.cohorts import Cohort
from lms.models import Course
from lms.registry import Step


def bring_in_learners(course: Course) -> list[Step]:
    how = "Share an invitation link, or import your class list."
    if hasattr(course, "lti_context"):
        how = "They come from your LMS: with its class list, or when they open Lingauge."
    return [
        Step(
            10,
            "Bring in your learners",
            how,
            reverse("learners", args=[course.slug]),
            is_done=Cohort(course).learners.exists(),
        )
    ]
