"""/healthz and /readyz. A probe knows neither the site's name nor HTTPS, so they come first."""

from django.http import HttpRequest, HttpResponse

from lms.health import checks
from lms.middleware import Respond


def answer_probes(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD"):
            if request.path_info == "/healthz":
                return _word("ok")
            if request.path_info == "/readyz":
                return _readiness()
        return respond(request)

    return middleware


def _readiness() -> HttpResponse:
    """One word, since anyone may ask. The log and the admin say why."""
    for check in (checks.database, checks.broker, checks.workforce):
        check.start()
    if checks.database.trouble():
        return _word("unavailable", status=503)
    # Learners can play and hand in with no broker and no worker, so the host stays in service.
    return _word("degraded" if checks.broker.trouble() or checks.workforce.trouble() else "ok")


def _word(word: str, status: int = 200) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    response = HttpResponse(f"{word}\n", "text/plain", status=status, headers=headers)
    vars(response)["_has_been_logged"] = True  # Or Django would log each probe of an outage.
    return response
