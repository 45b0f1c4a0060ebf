from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from lms.models import Course

Respond = Callable[[HttpRequest], HttpResponse]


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
        zones = Course.objects.filter(slug=slug).values_list("time_zone", flat=True)
        with timezone.override((section == "courses" and zones.first()) or None):
            return respond(request)

    return middleware
