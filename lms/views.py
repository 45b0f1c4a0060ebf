from itertools import chain

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from lms import registry
from lms.access import learner_for, own_enrolment, taught_course
from lms.attention import needing_attention
from lms.cohorts import Cohort
from lms.models import Course, Learner
from lms.pages import user_of
from lms.paging import page_of
from lms.panels import render_panels
from lms.people.courses import may_start_courses
from lms.registry import Hook

_CONCERNS_A_PAGE = 8


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    enrolments = Learner.objects.filter(user=request.user.pk, is_active=True).select_related(
        "course"
    )
    context = {
        "may_start": may_start_courses(user_of(request)),
        "taught": Course.objects.taught_by(request.user),
        "enrolments": [(own, _own_panels(request, own)) for own in enrolments],
    }
    return render(request, "lms/home.html", context)


@require_safe
@login_required
def course(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        course = taught_course(request, slug)
    except Http404:
        own_enrolment(request, slug)  # Teachers pass on the address that they see.
        return redirect("home")
    cohort = Cohort.of(request, course)
    steps = sorted(chain.from_iterable(registry.call(Hook.FIRST_STEPS, course)))
    context = {
        "course": course,
        "cohort": cohort,
        "steps": steps if any(not step.is_done for step in steps) else [],
        "attention": page_of(request, needing_attention(cohort), _CONCERNS_A_PAGE),
        "has_learners": cohort.learners.exists(),
        "panels": render_panels(Hook.COURSE_PANEL, request, cohort),
    }
    return render(request, "lms/course.html", context)


@require_safe
@login_required
def learner(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner = learner_for(request, slug, learner_id)
    panels = render_panels(Hook.LEARNER_PANEL, request, learner)
    return render(
        request,
        "lms/learner.html",
        {"course": learner.course, "learner": learner, "panels": panels},
    )


def _own_panels(request: HttpRequest, learner: Learner) -> list[str]:
    with timezone.override(learner.course.time_zone or None):
        return render_panels(Hook.OWN_PANEL, request, learner)
