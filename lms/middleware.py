from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from lms.models import Course
from lms.queries import prepared

Respond = Callable[[HttpRequest], HttpResponse]
_COURSE = "lingauge.course"

_courses = prepared(lambda slug: Course.objects.filter(slug=slug).only("time_zone", "archived_at"))


def course_in_path(request: HttpRequest) -> Course | None:
    """For middleware. It checks no access, and reads the row once for a request."""
    if _COURSE not in request.META:
        _, section, slug, *_ = f"{request.path_info}//".split("/")
        request.META[_COURSE] = next(iter(_courses(slug) if section == "courses" else ()), None)
    return request.META[_COURSE]


def refuse_nul_in_paths(respond: Respond) -> Respond:
    """No row's name has one, and PostgreSQL fails when asked to look for it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path:
            raise Http404
        return respond(request)

    return middleware


def use_the_courses_time_zone(respond: Respond) -> Respond:
    """A course's pages show and read times in its zone. The API keeps to the site's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        course = course_in_path(request)
        with timezone.override((course and course.time_zone) or None):
            return respond(request)

    return middleware
