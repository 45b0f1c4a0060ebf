from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from lms.access import course_for, instructed_course, learner_for
from lms.cohorts import Cohort
from lms.models import Learner
from lms.models.invitations import Invitation
from lms.pages import posted
from lms.paging import page_of
from lms.people.finding import in_order
from lms.people.forms import DEFAULT_DAYS, ClassLinkForm, PersonalLinksForm
from lms.people.invitations import (
    invite_class,
    invite_personally,
    latest_links,
    personal_links,
    without_account,
)
from lms.people.views.base import show

_LINKS_A_PAGE = 20


@never_cache
@login_required
def class_links(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    cohort = Cohort.of(request, course)
    initial = {"group": cohort.group and cohort.group.pk}
    form = ClassLinkForm(posted(request), course=course, initial=initial)
    if form.is_valid():
        invite_class(course, **form.cleaned_data)
        messages.success(request, "The link is ready. Copy it and send it to your learners.")
        return redirect(request.path + cohort.query)
    links = course.invitations.filter(learner=None).select_related("group").order_by("-pk")
    return show(
        request,
        "class_links",
        course,
        cohort=cohort,
        form=form,
        page=page_of(request, links, _LINKS_A_PAGE),
        waiting=without_account(course.learners.all()).count(),
    )


@require_POST
@login_required
def revoke(request: HttpRequest, slug: str, link_id: int) -> HttpResponse:
    links = instructed_course(request, slug).invitations
    link = get_object_or_404(links, pk=link_id)
    links.filter(pk=link.pk).revoke()
    messages.success(request, "The link no longer works. Anyone who has joined stays in the class.")
    if link.learner:
        return redirect("learner-edit", slug, link.learner.external_id)
    return redirect("invitations", slug)


@never_cache
@login_required
def personal(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    cohort = Cohort.of(request, course)
    if "revoke" in request.POST:
        revoked = personal_links(cohort.learners).revoke()
        messages.success(request, f"Revoked {revoked} link{pluralize(revoked)}.")
        return redirect(request.path + cohort.query)
    form = PersonalLinksForm(posted(request))
    if form.is_valid():
        made = invite_personally(cohort.learners, form.cleaned_data["days"])
        messages.success(request, f"Made {made} link{pluralize(made)}.")
        return redirect(request.path + cohort.query)
    rows = _waiting(cohort)
    invited = sum(bool(link and link.is_open) for _, link in rows)
    return show(
        request,
        "personal_links",
        course,
        cohort=cohort,
        form=form,
        page=page_of(request, rows),
        invited=invited,
        uninvited=len(rows) - invited,
        with_account=cohort.learners.exclude(user=None).count(),
    )


@require_safe
@never_cache
@login_required
def sheet(request: HttpRequest, slug: str) -> HttpResponse:
    course = instructed_course(request, slug)  # It is nothing but links, which readers may not see.
    cohort = Cohort.of(request, course)
    slips = [(learner, link) for learner, link in _waiting(cohort) if link and link.is_open]
    return show(request, "sheet", course, cohort=cohort, slips=slips)


@require_POST
@login_required
def for_learner(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner = learner_for(request, slug, learner_id)
    invite_personally(Learner.objects.filter(pk=learner.pk), DEFAULT_DAYS)
    return redirect("learner-edit", slug, learner_id)


def _waiting(cohort: Cohort) -> list[tuple[Learner, Invitation | None]]:
    waiting = without_account(cohort.learners)
    links = latest_links(waiting)
    return [(learner, links.get(learner.pk)) for learner in in_order(waiting)]
