"""What a request is told when the database is away."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from lms.api.errors import body

_RETRY_SECONDS = 10
# SQLite raises the same exception for a mistake in a query.
_SQLITE_OUTAGES = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while it handles the exception, be that a view's or a middleware's."""
    if not _is_outage(sys.exception()):
        return defaults.server_error(request)
    response: HttpResponse
    if request.path_info.startswith("/api/"):
        detail = "The database cannot be reached just now. Try again shortly."
        response = JsonResponse(body("unavailable", detail), status=503)
    else:  # Without the request, whose user would have to be looked up.
        response = HttpResponse(render_to_string("503.html"), status=503)
    response["Retry-After"] = _RETRY_SECONDS
    return response


def _is_outage(error: BaseException | None) -> bool:
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    name = getattr(error.__cause__, "sqlite_errorname", None)
    return name is None or name.startswith(_SQLITE_OUTAGES)
