from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms import access, jobs
from lms.lti.models.launches import Context
from lms.lti.platforms import dynamic, keys, roster
from lms.lti.platforms.registration import ROSTER_JOB
from lms.lti.platforms.tool import Tool
from lms.models import Job
from lms.pages import refusals_told, user_of
from lms.registry import Panel


@require_safe
@cache_control(public=True, max_age=60)  # Short, so that a dropped key is soon gone everywhere.
def key_set(request: HttpRequest) -> JsonResponse:
    return JsonResponse(keys.key_set())


@require_safe
def canvas_json(request: HttpRequest) -> JsonResponse:
    return JsonResponse(Tool.at(request).for_canvas(), json_dumps_params={"indent": 2})


@csrf_exempt  # It reads no cookie: the link's secret is all the authority there is.
@xframe_options_exempt
@never_cache
@require_http_methods(["GET", "POST"])
def register(request: HttpRequest) -> HttpResponse:
    url = request.GET.get("openid_configuration", "")
    token = request.GET.get("registration_token", "")
    try:
        link = dynamic.open_link(request.GET.get("key", ""))
        dynamic.check_request(link, url, token)
        is_done = request.method == "POST" and dynamic.register(link, url, token, Tool.at(request))
    except ValidationError as refusal:
        # It offers nothing to click, and the wrong LMS must be able to show why it is wrong.
        return _framed({"refusal": " ".join(refusal.messages)}, ["*"], status=400)
    return _framed({"link": link, "is_done": is_done}, link.origins)


def _framed(context: dict[str, Any], origins: list[str], status: int = 200) -> HttpResponse:
    headers = {
        "Content-Security-Policy": f"frame-ancestors {' '.join(origins)}",
        "Referrer-Policy": "no-referrer",
        # An LMS that opened this page in a window waits to hear from it.
        "Cross-Origin-Opener-Policy": "unsafe-none",
    }
    page = render_to_string("lms/lti/register.html", context)
    return HttpResponse(page, status=status, headers=headers)


@login_required
@require_POST
def sync_roster(request: HttpRequest, slug: str) -> HttpResponse:
    context = get_object_or_404(Context, course=access.instructed_course(request, slug))
    with refusals_told(request):
        roster.sync_now(context, by=user_of(request))
    return redirect("lti-grades", slug)


def roster_panel(request: HttpRequest, context: Context) -> Panel:
    course = context.course
    return Panel(
        "lms/lti/roster.html",
        {
            "course": course,
            "is_offered": bool(context.roster_url),
            "is_syncable": roster.syncable().contains(context),
            "may_change": access.may_change(request, course),
            "job": jobs.newest_job(course, ROSTER_JOB),
            "complete": course.jobs.filter(kind=ROSTER_JOB, state=Job.State.SUCCEEDED).first(),
        },
    )
