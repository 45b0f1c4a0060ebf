"""What these pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, render

from lms.access import course_for, may_change
from lms.models import Course, Learner

_THIS_COMPUTER = ("localhost", "127.0.0.1", "[::1]")


def learner_for(request: HttpRequest, slug: str, learner_id: str) -> Learner:
    learners = course_for(request, slug).learners.select_related("user")
    return get_object_or_404(learners, external_id=learner_id)


def show(request: HttpRequest, template: str, course: Course, **context: Any) -> HttpResponse:
    """Staff who may only read get the page with its controls off, and without its links."""
    is_local = split_domain_port(request.get_host())[0] in _THIS_COMPUTER
    context |= {"course": course, "may_change": may_change(request, course), "is_local": is_local}
    return render(request, f"lms/people/{template}.html", context)
