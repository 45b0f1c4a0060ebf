"""A frame has cookies of its own, which browsers keep even when they block third-party ones.

The rest of the site sees them under the usual names. So the site's ordinary cookies stay
SameSite=Lax, and a frame never uses them, even where the LMS is on the same site.
"""

from collections.abc import Container
from http.cookies import Morsel, SimpleCookie

from django.http import HttpRequest, HttpResponse

from lms.middleware import Respond

PREFIX = "__Host-frame-"  # No other host can set a cookie with such a name.
ATTRIBUTES = "Path=/; Secure; SameSite=None; Partitioned"
_IN_FRAME = "lingauge.in_frame"


class _PartitionedMorsel(Morsel[str]):
    """Python knows the attribute only from 3.14."""

    def OutputString(self, attrs: Container[str] | None = None) -> str:
        return f"{super().OutputString(attrs)}; Partitioned"


def keep_frames_apart(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not _comes_from_frame(request):
            return respond(request)
        request.META[_IN_FRAME] = True
        request.COOKIES = {
            name.removeprefix(PREFIX): value
            for name, value in request.COOKIES.items()
            if name.startswith(PREFIX)
        }
        response = respond(request)
        response.cookies = _partitioned(response.cookies)
        return response

    return middleware


def in_frame(request: HttpRequest) -> bool:
    return _IN_FRAME in request.META


def _comes_from_frame(request: HttpRequest) -> bool:
    # A browser does not say where a script's request comes from, so frame.js adds a header.
    is_navigation = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    return is_navigation or "X-Lingauge-Frame" in request.headers


def _partitioned(cookies: SimpleCookie) -> SimpleCookie:
    renamed = SimpleCookie()
    for name, ordinary in cookies.items():
        cookie = _PartitionedMorsel()
        cookie.set(PREFIX + name, ordinary.value, ordinary.coded_value)
        cookie.update({**ordinary, "path": "/", "domain": "", "samesite": "None"})
        cookie["secure"] = True
        renamed[cookie.key] = cookie
    return renamed
