from django.urls import reverse

from lms.cohorts import Cohort
from lms.models import Course
from lms.registry import Step


def bring_in_learners(course: Course) -> list[Step]:
    return [
        Step(
            10,
            "Bring in your learners",
            "Share an invitation link, or import your class list.",
            reverse("learners", args=[course.slug]),
            is_done=Cohort(course).learners.exists(),
        )
    ]
