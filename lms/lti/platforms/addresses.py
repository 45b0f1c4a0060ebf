"""Which addresses may be called or framed, and what ours are."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.http import HttpRequest

# Narrower than the standard, so that no two parsers can disagree about the host.
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<name>[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])"
    r"(:(?P<port>[0-9]{1,5}))?([/?#][!-~]*)?",
    re.ASCII | re.IGNORECASE,
)
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str:
    """The scheme, host and port, in one spelling. Empty unless it is HTTPS, or on loopback."""
    if not (parts := _URL.fullmatch(url)):
        return ""
    scheme, name = parts["scheme"].lower(), parts["name"].lower()
    port = int(parts["port"] or _USUAL_PORTS[scheme])
    if not 0 < port < 2**16 or (scheme == "http" and not is_loopback(name)):
        return ""
    return f"{scheme}://{name}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name == "localhost"


def origins_in(text: str) -> list[str]:
    """Of a list that staff typed, where a bare host name means HTTPS."""
    return [origin_of(_with_scheme(word)) for word in text.split()]


def validate_address(url: str) -> None:
    if not origin_of(url):
        raise ValidationError("Give a whole address that starts with https://.")


def validate_hosts(text: str) -> None:
    for word in text.split():
        if not origin_of(_with_scheme(word)):
            raise ValidationError(f"“{word}” is not a host such as lms.school.example.")


def public_url(request: HttpRequest, path: str) -> str:
    """One of our addresses, for an LMS. LTI needs HTTPS, even if a proxy hides that from us."""
    host = request.get_host()
    is_plain = is_loopback(urlsplit(f"//{host}").hostname or "") and not request.is_secure()
    return f"{'http' if is_plain else 'https'}://{host}{path}"


def _with_scheme(word: str) -> str:
    return word if "://" in word else f"https://{word}"
