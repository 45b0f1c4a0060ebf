from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from essays.models import Assignment
from essays.writing.forms.fields import add_refusal
from essays.writing.tasks import Task, tasks_of
from lms.access import course_for, own_enrolment
from lms.cohorts import Cohort


def taught_assignment(request: HttpRequest, slug: str, assignment_slug: str) -> Assignment:
    assignments = course_for(request, slug).assignments.select_related("scale")
    return get_object_or_404(assignments, slug=assignment_slug)


def own_task(request: HttpRequest, slug: str, assignment_slug: str) -> Task:
    for task in tasks_of(own_enrolment(request, slug), slug=assignment_slug):
        return task
    raise Http404


def frame(request: HttpRequest, assignment: Assignment) -> dict[str, Any]:
    """What `essays/assignment_base.html` needs."""
    course = assignment.course
    return {"course": course, "cohort": Cohort.of(request, course), "assignment": assignment}


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def saves(form: Any) -> bool:
    """False if the form was not sent, or now holds the reasons for its refusal."""
    if form.is_valid():
        try:
            form.save()
        except ValidationError as refusal:
            add_refusal(form, refusal)
    return form.is_valid()
