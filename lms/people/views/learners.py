from itertools import chain

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from lms import registry
from lms.access import course_for, learner_for
from lms.cohorts import Cohort
from lms.models import Course, Learner
from lms.pages import posted, refusals_shown_on, user_of
from lms.paging import page_of
from lms.people.accounts import why_no_reset
from lms.people.finding import in_merging_order, in_order, likely_duplicates, matching
from lms.people.forms import LearnerForm, NewLearnerForm
from lms.people.invitations import latest_links
from lms.people.learners import add_learner, change_learner, regroup
from lms.people.views.base import show
from lms.registry import Hook

LONGEST_QUERY = 200


@login_required
def class_list(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    if request.method == "POST":
        _regroup(request, course)
        return redirect(request.get_full_path())
    cohort = Cohort.of(request, course)
    view, query = request.GET.get("show"), request.GET.get("q", "")[:LONGEST_QUERY].strip()
    everyone = list(course.learners.select_related("user__lti_person"))
    twins = likely_duplicates(everyone)
    in_group = set(cohort.group.learners.values_list("pk", flat=True)) if cohort.group else None
    within = [each for each in everyone if in_group is None or each.pk in in_group]
    present = [each for each in within if each.is_active]
    left = [each for each in within if not each.is_active]
    doubled = [each for each in within if each.pk in twins]
    listed = {"left": left, "duplicates": doubled}.get(view or "", present)

    page = page_of(request, in_order(matching(listed, query)))
    shown = list(page)
    prefetch_related_objects(shown, "groups")
    offered = chain.from_iterable(registry.call(Hook.CLASS_COLUMNS, course, shown))
    columns = [column for column in offered if any(column.by_learner.values())]
    links = latest_links(Learner.objects.filter(pk__in=[each.pk for each in shown]))
    rows = [
        {
            "learner": each,
            "pair": in_merging_order(each, twins[each.pk]) if each.pk in twins else None,
            "link": links.get(each.pk),
            "cells": [(column, column.by_learner.get(each.pk, "–")) for column in columns],
        }
        for each in shown
    ]
    return show(
        request,
        "class_list",
        course,
        cohort=cohort,
        view="class" if listed is present else view,
        query=query,
        has_learners=bool(everyone),
        counts={"present": len(present), "left": len(left), "doubled": len(doubled)},
        groups=course.groups.all(),
        page=page,
        columns=columns,
        rows=rows,
    )


def _regroup(request: HttpRequest, course: Course) -> None:
    """IDs are compared as text, so that no number is too large for the database."""
    group = {str(group.pk): group for group in course.groups.all()}.get(request.POST.get("to", ""))
    ticked = set(request.POST.getlist("learner"))
    chosen = [pk for pk in course.learners.values_list("pk", flat=True) if str(pk) in ticked]
    who = f"{len(chosen)} learner{pluralize(len(chosen))}"
    if not (group and chosen):
        messages.error(request, "Tick some learners and choose a group. Nothing was changed.")
    elif "take_out" in request.POST:
        regroup(group, leaving=chosen)
        messages.success(request, f"Took {who} out of {group}.")
    else:
        regroup(group, joining=chosen)
        messages.success(request, f"Put {who} in {group}.")


@login_required
def add(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    cohort = Cohort.of(request, course)
    initial = {"groups": [cohort.group.pk] if cohort.group else []}
    form = NewLearnerForm(posted(request), course=course, initial=initial)
    if form.is_valid():
        with refusals_shown_on(form):
            learner = add_learner(course, **form.cleaned_data)
            messages.success(request, f"Added {learner}.")
            if "another" in request.POST:
                return redirect(request.get_full_path())
            return redirect("learner-edit", slug, learner.external_id)
    return show(request, "new_learner", course, cohort=cohort, form=form)


@never_cache
@login_required
def edit(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner = learner_for(request, slug, learner_id)
    course = learner.course
    form = LearnerForm(posted(request), learner=learner)
    if form.is_valid():
        change_learner(learner, **form.cleaned_data)
        messages.success(request, "The changes are saved.")
        return redirect(request.path)
    alike = in_order(course.learners.filter(is_simulated=learner.is_simulated))
    return show(
        request,
        "learner",
        course,
        learner=learner,
        form=form,
        why_no_reset=learner.user and why_no_reset(user_of(request), learner.user),
        link=learner.invitations.order_by("pk").last(),
        twin=likely_duplicates(alike).get(learner.pk),
        others=[each for each in alike if each != learner],
    )
