"""Dynamic registration. Only a link that staff made starts one, and only at the LMS it names."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from lms.lti.launching.claims import is_id, text
from lms.lti.models.platforms import Platform, Product, RegistrationLink
from lms.lti.platforms import presets, scopes, transport
from lms.lti.platforms.addresses import origin_of
from lms.lti.platforms.replies import CallFailed
from lms.lti.platforms.tool import CONFIGURATION, Tool

_ENDPOINTS = {
    "issuer": "issuer",
    "authorization_url": "authorization_endpoint",
    "token_url": "token_endpoint",
    "key_set_url": "jwks_uri",
}
_MOST_BYTES = 2**18
_SPENT = "This link has been used or has expired. Ask Lingauge's administrator for a new one."


def open_link(secret: str) -> RegistrationLink:
    link = secret.isalnum() and RegistrationLink.objects.usable().filter(secret=secret).first()
    if not link:
        raise ValidationError(_SPENT)
    return link


def check_request(link: RegistrationLink, configuration_url: str, token: str) -> None:
    if not configuration_url or not re.fullmatch(r"[!-~]*", token):
        raise ValidationError("Paste this link into the LMS's page for registering a tool.")
    _check_host(link, configuration_url, "The LMS", _own_and_shared(link))


def register(link: RegistrationLink, configuration_url: str, token: str, tool: Tool) -> Platform:
    """Registers with the LMS. The platform then waits for staff to approve it."""
    check_request(link, configuration_url, token)
    # Taken before any call, so that two requests cannot both use it.
    mine = RegistrationLink.objects.filter(pk=link.pk)
    if not mine.usable().update(used_at=timezone.now(), attempts=F("attempts") + 1):
        raise ValidationError(_SPENT)
    try:
        platform = _register(link, configuration_url, token, tool)
    except (CallFailed, ValidationError) as error:
        fault = " ".join(error.messages) if isinstance(error, ValidationError) else str(error)
        mine.update(used_at=None, fault=fault)
        raise ValidationError(fault) from error
    mine.update(platform=platform, fault="")
    return platform


def approve(platform: Platform) -> None:
    Platform.objects.filter(pk=platform.pk, approved_at=None).update(approved_at=timezone.now())


def _register(link: RegistrationLink, configuration_url: str, token: str, tool: Tool) -> Platform:
    options: dict[str, Any] = {
        "deadline": transport.deadline_in(),
        "most_bytes": _MOST_BYTES,
        "headers": {"Authorization": f"Bearer {token}"} if token else {},
    }
    configuration = _mapping(transport.send("GET", configuration_url, **options).json())
    platform = _described(link, configuration)
    # Even hosted Canvas has this on the school's own host, which tells one school from another.
    endpoint = text(configuration.get("registration_endpoint"))
    _check_host(link, endpoint, "The LMS's registration_endpoint", link.origins)
    offered = configuration.get("scopes_supported")
    body = tool.for_registration(link.product, offered if type(offered) is list else scopes.WANTED)
    answer = _mapping(transport.send("POST", endpoint, json=body, **options).json())
    if not is_id(answer.get("client_id")):
        raise ValidationError("The LMS's answer holds no client ID.")
    platform.client_id = text(answer["client_id"])
    return _save(platform, _mapping(answer.get(CONFIGURATION)).get("deployment_id"))


def _described(link: RegistrationLink, configuration: dict[str, Any]) -> Platform:
    platform = Platform(
        name=link.name, product=link.product, address=link.address, other_hosts=link.other_hosts
    )
    for field, name in _ENDPOINTS.items():
        url = text(configuration.get(name))
        _check_host(link, url, f"The LMS's {name}", _own_and_shared(link))
        setattr(platform, field, url)
    # Canvas names a bare host here, but accepts only its token URL as the audience.
    if link.product != Product.CANVAS:
        platform.token_audience = text(configuration.get("authorization_server"))
    platform.clean_fields(exclude=["client_id"])
    return platform


@transaction.atomic
def _save(described: Platform, deployment_id: object) -> Platform:
    """Moodle can register again under the same client ID. What staff approved then stays."""
    copied = ("name", "product", "address", "other_hosts", "token_audience", *_ENDPOINTS)
    platform, is_new = Platform.objects.get_or_create(
        issuer=described.issuer,
        client_id=described.client_id,
        defaults={field: getattr(described, field) for field in copied},
    )
    if is_new and is_id(deployment_id):
        platform.deployments.create(external_id=text(deployment_id))
    return platform


def _own_and_shared(link: RegistrationLink) -> list[str]:
    shared = presets.hosted_canvas(link.address) if link.product == Product.CANVAS else ()
    return [*link.origins, *shared]


def _check_host(link: RegistrationLink, url: str, what: str, allowed: list[str]) -> None:
    if not (origin := origin_of(url)):
        raise ValidationError(f"{what} is not at an HTTPS address.")
    if origin not in allowed:
        raise ValidationError(
            f"{what} is at {origin[:255]}, but this link was made for {link.address}. "
            "If both are the school's, ask for a link that names both."
        )


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
