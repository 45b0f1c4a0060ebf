"""What these pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render

from lms.access import may_change
from lms.models import Course

_THIS_COMPUTER = ("localhost", "127.0.0.1", "[::1]")


def show(request: HttpRequest, template: str, course: Course, **context: Any) -> HttpResponse:
    """Staff who may only read get the page with its controls off, and without its links."""
    is_local = split_domain_port(request.get_host())[0] in _THIS_COMPUTER
    context |= {"course": course, "may_change": may_change(request, course), "is_local": is_local}
    return render(request, f"lms/people/{template}.html", context)
