from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from lms.access import learner_for
from lms.models import Learner
from lms.pages import posted, refusals_shown_on, refusals_told, user_of
from lms.people import accounts
from lms.people.forms import AccountForm, OwnPasswordForm, ResetForm
from lms.people.views.base import show
from lms.signing_in import browsers, provisional
from lms.signing_in.throttling import for_changing_password, throttled


@sensitive_post_parameters()
@login_required
@throttled(for_changing_password)
def own(request: HttpRequest) -> HttpResponse:
    if accounts.is_lms_account(user_of(request)):
        messages.info(request, "You come in through your course, so you have no password here.")
        return redirect("home")
    form = OwnPasswordForm(user_of(request), posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and other devices are signed out.")
        response = redirect(provisional.release(request) or "home")
        browsers.remember(request, response, user_of(request))
        return response
    context = {"form": form, "must_change": provisional.is_held(request)}
    return render(request, "registration/account.html", context)


@sensitive_post_parameters()
@never_cache
@login_required
def reset(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner, teacher = learner_for(request, slug, learner_id), user_of(request)
    if not learner.user:
        return _has_no_account(request, learner)
    if refusal := accounts.why_no_reset(teacher, learner.user):
        messages.error(request, refusal)
        return redirect("learner-edit", slug, learner_id)
    form = ResetForm(posted(request), account=learner.user)
    if form.is_valid():
        with refusals_shown_on(form):
            password = form.cleaned_data["password"]
            accounts.reset_password(teacher, learner.user, password)
            # No redirect, which would have to keep the password in a cookie or a session.
            return show(request, "new_password", learner.course, learner=learner, password=password)
    return show(request, "reset_password", learner.course, learner=learner, form=form)


@login_required
def disconnect(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner = learner_for(request, slug, learner_id)
    if not learner.user:
        return _has_no_account(request, learner)
    form = AccountForm(posted(request), account=learner.user)
    if form.is_valid():
        with refusals_told(request):
            accounts.disconnect(learner)
            messages.success(request, f"The account {learner.user} no longer opens this course.")
        return redirect("learner-edit", slug, learner_id)
    return show(request, "disconnect", learner.course, learner=learner, form=form)


def _has_no_account(request: HttpRequest, learner: Learner) -> HttpResponse:
    messages.info(request, f"{learner} has no account.")
    return redirect("learner-edit", learner.course.slug, learner.external_id)
