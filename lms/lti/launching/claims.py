"""What a launch says, once its token has been checked. Whatever is missing is empty."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from lms.lti.launching.refusals import LaunchRefused
from lms.lti.launching.roles import Role, role_of
from lms.lti.models.platforms import LONGEST_URL, Platform

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
RESOURCE_LINK_REQUEST = "LtiResourceLinkRequest"
DEEP_LINKING_REQUEST = "LtiDeepLinkingRequest"
LONGEST_ID = 255

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_UNEXPANDED = re.compile(r"\$[A-Za-z][\w.]*")


@dataclass(frozen=True, kw_only=True)
class Launch:
    platform: Platform
    deployment_id: str
    subject: str
    context_id: str
    message_type: str = RESOURCE_LINK_REQUEST
    roles: tuple[str, ...] = ()
    name: str = ""
    email: str = ""
    context_title: str = ""
    context_label: str = ""
    link_id: str = ""
    link_title: str = ""
    # Without those that the LMS left as an unexpanded `$Variable`.
    custom: Mapping[str, str] = field(default_factory=dict)
    # The deep linking settings, as the LMS sent them.
    deep_linking: Mapping[str, Any] = field(default_factory=dict)
    line_items_url: str = ""
    line_item_url: str = ""
    grade_scopes: tuple[str, ...] = ()
    roster_url: str = ""
    claims: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def role(self) -> Role:
        return role_of(self.roles)

    @property
    def is_deep_linking(self) -> bool:
        return self.message_type == DEEP_LINKING_REQUEST

    @classmethod
    def read(cls, platform: Platform, claims: Mapping[str, Any]) -> Self:
        if claims.get(f"{LTI}version") != "1.3.0":
            raise LaunchRefused("The launch is not LTI 1.3.0. Set the tool up as LTI 1.3.")
        message_type = text(claims.get(f"{LTI}message_type"))
        if message_type not in (RESOURCE_LINK_REQUEST, DEEP_LINKING_REQUEST):
            raise LaunchRefused(
                f"Lingauge takes no message of type “{message_type}”. Remove that placement."
            )
        context, link = _part(claims, f"{LTI}context"), _part(claims, f"{LTI}resource_link")
        grades, is_link = _part(claims, GRADES), message_type == RESOURCE_LINK_REQUEST
        custom = {text(name): text(value) for name, value in _part(claims, f"{LTI}custom").items()}
        return cls(
            platform=platform,
            message_type=message_type,
            deployment_id=_id(claims.get(f"{LTI}deployment_id"), "deployment", "Check the LMS."),
            subject=_id(claims.get("sub"), "user", "Guests must sign in to the LMS first."),
            context_id=_id(context.get("id"), "course", "Place Lingauge inside a course."),
            link_id=_id(link.get("id"), "link", "Add the link again.") if is_link else "",
            roles=_texts(claims.get(f"{LTI}roles")),
            name=name_in(claims),
            email=text(claims.get("email")),
            context_title=text(context.get("title"))[:200],
            context_label=text(context.get("label"))[:200],
            link_title=text(link.get("title"))[:255],
            custom={
                name: value for name, value in custom.items() if not _UNEXPANDED.fullmatch(value)
            },
            deep_linking=_part(claims, DEEP_LINKING),
            line_items_url=_url(grades.get("lineitems")),
            line_item_url=_url(grades.get("lineitem")),
            grade_scopes=_texts(grades.get("scope")),
            roster_url=_url(_part(claims, ROSTER).get("context_memberships_url")),
            claims=claims,
        )


def text(value: object) -> str:
    """A JSON value as text that any database stores. Some LMSes send their IDs as numbers."""
    return _UNSTORABLE.sub("", str(value)).strip() if type(value) in (str, int) else ""


def is_id(value: object) -> bool:
    """Tidying an ID could make it someone else's, so one that needs it is not accepted."""
    return 0 < len(text(value)) <= LONGEST_ID and text(value) == str(value)


def name_in(person: Mapping[str, Any]) -> str:
    """Launches and rosters name a person with the same fields."""
    parts = f"{text(person.get('given_name'))} {text(person.get('family_name'))}"
    return " ".join((text(person.get("name")) or parts).split())


def _id(value: object, of: str, remedy: str) -> str:
    if not is_id(value):
        raise LaunchRefused(
            f"The launch has no {of} ID of 1 to {LONGEST_ID} plain characters. {remedy}"
        )
    return text(value)


def _part(claims: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    return part if isinstance(part := claims.get(name), dict) else {}


def _texts(values: object) -> tuple[str, ...]:
    return tuple(filter(None, map(text, values))) if isinstance(values, list) else ()


def _url(value: object) -> str:
    url = text(value)
    try:
        urlsplit(url)  # In Moodle, a teacher can type some of these.
    except ValueError:
        return ""
    return url if url.startswith(("https://", "http://")) and len(url) <= LONGEST_URL else ""
