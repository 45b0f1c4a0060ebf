"""Lets a teacher leave a picker to make a text or an essay, and find the way back.

The picker's ID travels in the address. A cookie would be shared by two tabs.
"""

import re

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from lms.lti.linking.pickers import pickers_of
from lms.middleware import Respond

_PICKER = re.compile(r"(?:^|&)picker=([0-9]{1,18})(?:&|$)")


def keep_the_way_back(respond: Respond) -> Respond:
    """Hands `?picker=` on from each of the course's pages to the next, while the picker is open."""

    def middleware(request: HttpRequest) -> HttpResponse:
        own = _PICKER.search(request.META.get("QUERY_STRING", ""))
        if (found := own or _handed_on(request)) and (back := _way_back(request, int(found[1]))):
            if not own:
                joint = "&" if request.META.get("QUERY_STRING") else "?"
                return redirect(f"{request.get_full_path()}{joint}picker={found[1]}")
            vars(request)["way_back"] = back
        return respond(request)

    return middleware


def _handed_on(request: HttpRequest) -> re.Match[str] | None:
    before = request.headers.get("Referer", "")
    if request.method != "GET" or "picker=" not in before:
        return None
    return _PICKER.search(before.partition("?")[2])


def _way_back(request: HttpRequest, picker_id: int) -> str:
    _, section, slug, *_ = f"{request.path_info}//".split("/")
    if section != "courses" or not isinstance(request.user, User):
        return ""
    if not pickers_of(request.user, slug).filter(pk=picker_id, answered_at=None).exists():
        return ""
    return reverse("lti-picker", args=[slug, picker_id])
