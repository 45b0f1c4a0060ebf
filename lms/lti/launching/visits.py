"""The session that a launch begins: who it is for, how long it lasts and who may frame it."""

import time
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import User, update_last_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.crypto import salted_hmac

from lms.lti.launching import cookies
from lms.lti.launching.framing import allow_framing
from lms.lti.launching.identities import pseudonym
from lms.lti.launching.members import VISIT
from lms.lti.launching.refusals import REOPEN
from lms.lti.models.launches import Person
from lms.middleware import Respond
from lms.pages import user_of

_ENDS = "lti_visit_ends"
_PERSON = "lingauge.person"
_HOUR = 3600


def begin(request: HttpRequest, user: User) -> None:
    if request.user == user:
        update_last_login(User, user)  # Signing in anew would void the forms of their other tabs.
    else:
        auth.login(request, user)
        # Not at random: two frames that load together each get here, and share one cookie.
        seed = f"{user.pk} {user.password} {time.time() // _HOUR}"
        digest = salted_hmac(__name__, seed, algorithm="sha256").hexdigest()
        request.META["CSRF_COOKIE"] = digest[:32]
    request.session[_ENDS] = time.time() + VISIT.total_seconds()
    request.session.set_expiry(0)  # A school's computers are shared.


def watch_over_visits(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        person = _visitor(request)
        if cookies.in_frame(request) and request.path == reverse(settings.LOGIN_URL):
            response = _ended(request)
        else:
            response = respond(request)
        if request.path.startswith(reverse("admin:index")):
            return response
        if person:
            allow_framing(response, person.platform)
        elif cookies.in_frame(request) and response.status_code >= 400:
            allow_framing(response, None)
        return response

    return middleware


def for_templates(request: HttpRequest) -> dict[str, Any]:
    person, in_frame = request.META.get(_PERSON), cookies.in_frame(request)
    return {
        "in_frame": in_frame,
        "csrf_cookie": (cookies.PREFIX if in_frame else "") + settings.CSRF_COOKIE_NAME,
        "visitor": person and (person.user.first_name or pseudonym(person)),
    }


def _visitor(request: HttpRequest) -> Person | None:
    """Ends a visit that is over, or whose LMS has been switched off."""
    if settings.SESSION_COOKIE_NAME not in request.COOKIES or _ENDS not in request.session:
        return None
    person = Person.objects.select_related("platform").filter(user=request.user.pk or 0).first()
    if not (person and person.platform.is_in_use and time.time() < request.session[_ENDS]):
        auth.logout(request)
        return None
    person.user = user = user_of(request)
    # Whoever runs the LMS can launch as anyone in it.
    user.is_staff = user.is_superuser = False
    request.META[_PERSON] = person
    return person


def _ended(request: HttpRequest) -> HttpResponse:
    context = {
        "heading": "Reopen this from your course",
        "advice": f"Your visit has ended. {REOPEN}",
    }
    return render(request, "lms/launching/refused.html", context, status=403)
