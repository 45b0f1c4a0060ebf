from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest

from essays.writing.tasks import Task, tasks_of
from lms.access import own_enrolment


def own_task(request: HttpRequest, slug: str, assignment_slug: str) -> Task:
    for task in tasks_of(own_enrolment(request, slug), slug=assignment_slug):
        return task
    raise Http404


def saves(form: Any) -> bool:
    """False if the form was not sent, or now holds the reasons for its refusal."""
    if form.is_valid():
        try:
            form.save()
        except ValidationError as refusal:
            # A model may name a field that the form lacks.
            for name, problems in refusal.update_error_dict({}).items():
                form.add_error(name if name in form.fields else None, problems)
    return form.is_valid()
