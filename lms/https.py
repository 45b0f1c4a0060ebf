"""HTTPS ends at a proxy. What is believed of it, and who may still speak plain HTTP."""

import logging
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.http.request import split_domain_port

from lms.middleware import Respond

logger = logging.getLogger(__name__)


def require_https_behind_proxies(respond: Respond) -> Respond:
    """A browser that comes straight to our port, as for the demo, has no HTTPS to turn to."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_local = _names_loopback(request)
        if "X-Forwarded-Proto" in request.headers and not (request.is_secure() or is_local):
            secure_url = f"https://{request.get_host()}{request.get_full_path()}"
            return HttpResponsePermanentRedirect(secure_url, preserve_request=True)
        response = respond(request)
        if is_local:  # It would bind every other program on the user's computer.
            del response["Strict-Transport-Security"]
        if not request.is_secure():
            for name, cookie in response.cookies.items():
                if not name.startswith("__Host-"):  # A frame's, which is void without it.
                    cookie["secure"] = ""
        return response

    return middleware


def client_address(request: HttpRequest) -> IPv4Address | IPv6Address | None:
    """The nearest sender that is no proxy of ours. Whatever it wrote itself may be made up."""
    address = _parsed(request.META.get("REMOTE_ADDR", ""))
    hops = [hop for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop]
    if hops and not _is_proxy(address):
        _tell_of_unlisted_proxy()
    while hops and _is_proxy(address):
        address = _parsed(hops.pop()) or address
    return address


def _names_loopback(request: HttpRequest) -> bool:
    host = request.headers.get("Host") or request.META.get("SERVER_NAME", "")
    return split_domain_port(host)[0] in settings.LOOPBACK_HOSTS


def _is_proxy(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in network for network in settings.PROXIES)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    for name in (text.strip(), split_domain_port(text.strip())[0]):  # Some proxies add the port.
        with suppress(ValueError):
            address = ip_address(name.strip("[]").partition("%")[0])
            return getattr(address, "ipv4_mapped", None) or address
    return None


@cache
def _tell_of_unlisted_proxy() -> None:
    logger.warning(
        "A sign-in came through a proxy that FORWARDED_ALLOW_IPS does not list. "
        "If it is yours, list it: until then all its users count as one address."
    )
