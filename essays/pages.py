"""What the teacher's pages of an assignment share."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from essays.models import Assignment
from lms.access import course_for, may_change
from lms.cohorts import Cohort


def taught_assignment(request: HttpRequest, slug: str, assignment_slug: str) -> Assignment:
    assignments = course_for(request, slug).assignments.select_related("scale")
    return get_object_or_404(assignments, slug=assignment_slug)


def frame(request: HttpRequest, assignment: Assignment) -> dict[str, Any]:
    """What `essays/assignment_base.html` needs."""
    course = assignment.course
    return {
        "course": course,
        "cohort": Cohort.of(request, course),
        "assignment": assignment,
        "may_change": may_change(request, course),
    }
