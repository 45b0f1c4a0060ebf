"""Someone who signs in with a password that a teacher gave them must first choose their own."""

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lms.middleware import Respond
from lms.models.sign_ins import ProvisionalPassword

_ONWARD = "after_choosing_a_password"  # Where the session was going.
_OPEN_PATHS = ("/accounts/", "/lti/", "/api/")


def mark(account: User) -> None:
    ProvisionalPassword.objects.get_or_create(account=account)


def hold_if_marked(request: HttpRequest, onward: str) -> None:
    if ProvisionalPassword.objects.filter(account=request.user.pk).exists():
        request.session[_ONWARD] = onward


def is_held(request: HttpRequest) -> bool:
    return settings.SESSION_COOKIE_NAME in request.COOKIES and _ONWARD in request.session


def release(request: HttpRequest) -> str:
    """They have chosen one. Returns where they were going, if they were held."""
    ProvisionalPassword.objects.filter(account=request.user.pk).delete()
    return request.session.pop(_ONWARD, "")


def ask_for_own_password(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(_OPEN_PATHS) and is_held(request):
            return redirect("account")
        return respond(request)

    return middleware
