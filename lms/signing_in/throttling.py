"""Limits how often a form may be sent in vain."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from ipaddress import ip_network
from math import ceil
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from lms.https import client_address
from lms.models.invitations import Invitation
from lms.pages import user_of
from lms.signing_in import browsers, tries
from lms.signing_in.tries import Allowance, Kind

View = Callable[..., HttpResponse]


def throttled(allowances_for: Callable[..., list[Allowance]]) -> Callable[[View], View]:
    """For a view that redirects when its form succeeds. `allowances_for` takes what it takes."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, **path: Any) -> HttpResponse:
            if request.method in ("GET", "HEAD"):
                return view(request, **path)
            try:
                taken = tries.take(allowances_for(request, **path))
            except tries.LockedOut as lockout:
                return _refusal(request, lockout)
            response = view(request, **path)
            if response.status_code == HTTPStatus.FOUND:
                tries.give_back(taken)
            else:
                tries.log_lockouts(taken)
            return response

        return limited

    return decorate


def for_signing_in(request: HttpRequest) -> list[Allowance]:
    """A name that nobody has is counted like any other, so a refusal does not tell them apart."""
    try:  # As the form will read it, or each spelling would have tries of its own.
        name = AuthenticationForm().fields["username"].clean(request.POST.get("username"))
    except ValidationError:
        name = ""
    account, address = User.objects.filter(username=name).first(), _network(request)
    if account and (mark := browsers.mark_of(request, account)):
        return [Allowance(Kind.KNOWN_BROWSER, account=account, secret=mark)]
    return [
        Allowance(Kind.ADDRESS, address),
        Allowance(Kind.ACCOUNT, account=account, secret=name),
        Allowance(Kind.ACCOUNT_AT_ADDRESS, address, account, name),
    ]


def for_changing_password(request: HttpRequest) -> list[Allowance]:
    return [Allowance(Kind.PASSWORD_CHANGE, account=user_of(request))]


def for_joining(request: HttpRequest, token: str) -> list[Allowance]:
    """A wrong link costs nothing to refuse, and a right one has too many bits to be guessed."""
    if not Invitation.objects.filter(token=token.lower()).exists():
        return []
    return [Allowance(Kind.JOINING, _network(request), secret=token.lower())]


def _network(request: HttpRequest) -> str:
    address = client_address(request)
    if address and address.version == 6:  # One subscriber has a whole /64.
        return str(ip_network((address, 64), strict=False))
    return str(address or "")


def _refusal(request: HttpRequest, lockout: tries.LockedOut) -> HttpResponse:
    seconds = max(ceil((lockout.until - timezone.now()).total_seconds()), 1)
    context = {"minutes": ceil(seconds / 60)}
    response = render(request, "registration/locked_out.html", context, status=429)
    response["Retry-After"] = seconds
    return response
