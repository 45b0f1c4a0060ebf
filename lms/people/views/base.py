"""What these pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, render

from lms.access import course_for
from lms.models import Course, Learner

_THIS_COMPUTER = ("localhost", "127.0.0.1", "[::1]")


def user_of(request: HttpRequest) -> User:
    """For a view that needs a sign-in."""
    return cast(User, request.user)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal)


def learner_for(request: HttpRequest, slug: str, learner_id: str) -> Learner:
    learners = course_for(request, slug).learners.select_related("user")
    return get_object_or_404(learners, external_id=learner_id)


def show(request: HttpRequest, template: str, course: Course, **context: Any) -> HttpResponse:
    """Staff who may only read get the page with its controls off, and without its links."""
    may_change = Course.objects.instructed_by(request.user).filter(pk=course.pk).exists()
    is_local = split_domain_port(request.get_host())[0] in _THIS_COMPUTER
    context |= {"course": course, "may_change": may_change, "is_local": is_local}
    return render(request, f"lms/people/{template}.html", context)
