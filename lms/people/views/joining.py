from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from lms.models.invitations import Invitation
from lms.pages import posted, refusals_shown_on, user_of
from lms.people import joining
from lms.people.forms import JoinForm, NewAccountForm
from lms.signing_in import browsers
from lms.signing_in.throttling import for_joining, throttled

_UNKNOWN = "Check that you have the whole link, or ask your teacher for a new one."


@sensitive_post_parameters()
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    response = _answer(request, token=token)
    # Not no-referrer: browsers would then post with `Origin: null`, which fails the CSRF check.
    response["Referrer-Policy"] = "strict-origin"
    response["X-Robots-Tag"] = "noindex"
    return response


@throttled(for_joining)
def _answer(request: HttpRequest, token: str) -> HttpResponse:
    link = Invitation.objects.filter(token=token.lower()).first()
    user = request.user if isinstance(request.user, User) else None
    if link is None:
        return _refuse(request, _UNKNOWN, HTTPStatus.NOT_FOUND)
    if joining.enrolment(link, user):
        messages.info(request, f"You are already in {link.course}.")
        return redirect("home")
    if reason := joining.why_closed(link):
        return _refuse(request, reason, HTTPStatus.GONE)
    if reason := joining.why_not_for(link, user):
        return _refuse(request, reason, HTTPStatus.FORBIDDEN)

    known = user and user.enrolments.exclude(name="").last()
    details = JoinForm(posted(request), initial={"name": known.name if known else ""})
    if link.learner:
        del details.fields["name"]
    account = None if user else NewAccountForm(posted(request))
    if details.is_valid() and (account is None or account.is_valid()):
        with refusals_shown_on(details):
            joiner = account.save(commit=False) if account else user_of(request)
            joining.join(link, joiner, **details.cleaned_data)
            response = redirect("home")
            if account:
                login(request, joiner)
                browsers.remember(request, response, joiner)
            messages.success(request, f"Welcome to {link.course}. Your user name is {joiner}.")
            return response
    context = {"course": link.course, "link": link, "details": details, "account": account}
    return render(request, "lms/people/join.html", context)


def _refuse(request: HttpRequest, reason: str, status: HTTPStatus) -> HttpResponse:
    context = {"reason": reason, "is_for_someone_else": status == HTTPStatus.FORBIDDEN}
    return render(request, "lms/people/cannot_join.html", context, status=status)
