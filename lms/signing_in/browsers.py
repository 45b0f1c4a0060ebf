"""Remembers in a cookie which accounts a browser has signed in to.

Such a browser has tries of its own, so a pupil's guesses do not lock the teacher out of it,
although the two share an address. The cookie names nobody, and signs nobody in.
"""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

COOKIE = "known_browser"
_KEPT_FOR = timedelta(days=180)
_MOST_ACCOUNTS = 10  # A school's computers are shared.
_NONCE_LENGTH = 12


def remember(request: HttpRequest, response: HttpResponse, account: User) -> None:
    mark = mark_of(request, account) or _mark(secrets.token_hex(_NONCE_LENGTH // 2), account)
    marks = [mark, *(other for other in _marks(request) if other != mark)][:_MOST_ACCOUNTS]
    response.set_cookie(
        COOKIE, ".".join(marks), _KEPT_FOR, secure=True, httponly=True, samesite="Lax"
    )


def mark_of(request: HttpRequest, account: User) -> str:
    """Empty unless the browser has signed in to the account with its present password."""
    for mark in _marks(request):
        if constant_time_compare(mark, _mark(mark[:_NONCE_LENGTH], account)):
            return mark
    return ""


def _marks(request: HttpRequest) -> list[str]:
    marks = request.COOKIES.get(COOKIE, "").split(".")[:_MOST_ACCOUNTS]
    return [mark for mark in marks if mark.isascii() and mark.isalnum()]


def _mark(nonce: str, account: User) -> str:
    signed = f"{nonce} {account.pk} {account.password}"
    return nonce + salted_hmac(__name__, signed, algorithm="sha256").hexdigest()[:20]
