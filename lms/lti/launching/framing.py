"""Which sites may show a page in a frame."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse

from lms.lti.models.platforms import Platform
from lms.lti.platforms.addresses import origin_of

_POLICY = "Content-Security-Policy"


def allow_framing(response: HttpResponse, platform: Platform | None) -> HttpResponse:
    """With no platform, any site may. That is only for a stranger's page with nothing to press."""
    if "frame-ancestors" not in (policy := response.get(_POLICY, "")):
        ancestors = " ".join(platform.frame_origins) if platform else "*"
        response[_POLICY] = "; ".join(filter(None, [policy, f"frame-ancestors {ancestors}"]))
    response.xframe_options_exempt = True
    return response


def unlisted_parent(request: HttpRequest, platform: Platform) -> str:
    """The site that sent a frame here, if the browser will refuse to show us in it."""
    try:
        sender = urlsplit(request.headers.get("Origin") or request.headers.get("Referer", ""))
    except ValueError:
        return ""
    origin = origin_of(f"{sender.scheme}://{sender.netloc}")
    return "" if origin in platform.frame_origins else origin
