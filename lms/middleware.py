from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from lms.models import Course
from lms.queries import prepared

Respond = Callable[[HttpRequest], HttpResponse]

_time_zones = prepared(
    lambda slug: Course.objects.filter(slug=slug).order_by().values_list("time_zone", flat=True)
)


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
        _, section, slug, *_ = f"{request.path_info}//".split("/")
        zones = _time_zones(slug) if section == "courses" else []
        with timezone.override((zones and zones[0]) or None):
            return respond(request)

    return middleware
