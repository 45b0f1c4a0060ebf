from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from essays.models import Assignment
from lms.access import course_for
from lms.cohorts import Cohort
from lms.models import Course


def cohort_and_assignment(
    request: HttpRequest, slug: str, assignment_slug: str
) -> tuple[Cohort, Assignment]:
    course = course_for(request, slug)
    assignments = course.assignments.select_related("scale")
    return Cohort.of(request, course), get_object_or_404(assignments, slug=assignment_slug)


def may_mark(request: HttpRequest, course: Course) -> bool:
    """Staff who read every dashboard mark in the admin."""
    return Course.objects.instructed_by(request.user).contains(course)
