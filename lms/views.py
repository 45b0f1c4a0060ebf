from itertools import chain

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from lms import registry
from lms.access import taught_course
from lms.models import Course, Learner
from lms.panels import render_panels
from lms.registry import Hook


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    enrolments = Learner.objects.filter(user=request.user.pk).select_related("course")
    context = {
        "taught": Course.objects.taught_by(request.user),
        "enrolments": [(own, render_panels(Hook.OWN_PANEL, request, own)) for own in enrolments],
    }
    return render(request, "lms/home.html", context)


@require_safe
@login_required
def course(request: HttpRequest, slug: str) -> HttpResponse:
    course = taught_course(request, slug)
    columns = list(chain.from_iterable(registry.call(Hook.CLASS_COLUMNS, course)))
    rows = [
        (learner, [(column, column.by_learner.get(learner.pk, "–")) for column in columns])
        for learner in course.learners.all()
    ]
    panels = render_panels(Hook.COURSE_PANEL, request, course)
    context = {"course": course, "columns": columns, "rows": rows, "panels": panels}
    return render(request, "lms/course.html", context)


@require_safe
@login_required
def learner(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    course = taught_course(request, slug)
    learner = get_object_or_404(course.learners, external_id=learner_id)
    panels = render_panels(Hook.LEARNER_PANEL, request, learner)
    return render(
        request, "lms/learner.html", {"course": course, "learner": learner, "panels": panels}
    )
