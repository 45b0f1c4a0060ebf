"""How Lingauge describes itself to an LMS."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse

from lms.lti.linking import parameters
from lms.lti.models.platforms import Product
from lms.lti.platforms import scopes
from lms.lti.platforms.addresses import is_loopback, public_url

CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_NAME = "Lingauge"
_DESCRIPTION = "A guessing game, adaptive reading and essays for language classes."
_LAUNCH, _DEEP_LINK = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
_CANVAS_PICKERS = ["assignment_selection", "link_selection"]
_CANVAS_PRIVACY = "public"  # Canvas's word for sending both name and email.


@dataclass(frozen=True)
class Tool:
    login: str
    launch: str
    keys: str
    canvas_json: str
    icon: str

    @classmethod
    def at(cls, request: HttpRequest) -> Self:
        paths = map(reverse, ("lti-login", "lti-launch", "lti-keys", "lti-canvas"))
        return cls(*(public_url(request, path) for path in (*paths, static("lms/icon.svg"))))

    @property
    def domain(self) -> str:
        return urlsplit(self.launch).netloc

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.launch).hostname or "")

    @property
    def custom_parameters(self) -> list[str]:
        return [f"{name}={value}" for name, value in parameters.REGISTERED.items()]

    def for_registration(self, product: str, offered: Collection[str]) -> dict[str, Any]:
        """The body of a dynamic registration, which asks for none but the scopes offered."""
        picker = {"type": _DEEP_LINK, "label": _NAME, "target_link_uri": self.launch}
        details: dict[str, Any] = {
            "domain": self.domain,
            "description": _DESCRIPTION,
            "target_link_uri": self.launch,
            "custom_parameters": parameters.REGISTERED,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [picker],
        }
        if product == Product.CANVAS:
            menu = {
                "type": _LAUNCH,
                "placements": ["course_navigation"],
                "custom_parameters": parameters.COURSE_NAVIGATION,
                "https://canvas.instructure.com/lti/course_navigation/default_enabled": False,
            }
            details["messages"] = [picker | {"placements": _CANVAS_PICKERS}, picker | menu]
            details["https://canvas.instructure.com/lti/privacy_level"] = _CANVAS_PRIVACY
        return {
            "application_type": "web",
            "client_name": _NAME,
            "logo_uri": self.icon,
            "grant_types": ["client_credentials", "implicit"],
            "response_types": ["id_token"],
            "token_endpoint_auth_method": "private_key_jwt",
            "initiate_login_uri": self.login,
            "redirect_uris": [self.launch],
            "jwks_uri": self.keys,
            "scope": " ".join(scope for scope in scopes.WANTED if scope in offered),
            CONFIGURATION: details,
        }

    def for_canvas(self) -> dict[str, Any]:
        """The JSON of a developer key."""
        picker = {"message_type": _DEEP_LINK, "selection_width": 900, "selection_height": 700}
        menu = {
            "placement": "course_navigation",
            "message_type": _LAUNCH,
            "custom_fields": parameters.COURSE_NAVIGATION,
            "default": "disabled",  # Most of a school's courses teach no language.
        }
        placements: list[dict[str, Any]] = [menu]
        placements += [{"placement": name, **picker} for name in _CANVAS_PICKERS]
        settings = {
            "text": _NAME,
            "icon_url": self.icon,
            "placements": [{**each, "target_link_uri": self.launch} for each in placements],
        }
        extension = {
            "platform": "canvas.instructure.com",
            "domain": self.domain,
            "privacy_level": _CANVAS_PRIVACY,
            "settings": settings,
        }
        return {
            "title": _NAME,
            "description": _DESCRIPTION,
            "oidc_initiation_url": self.login,
            "target_link_uri": self.launch,
            "public_jwk_url": self.keys,
            "scopes": list(scopes.WANTED),
            "custom_fields": parameters.REGISTERED,
            "extensions": [extension],
        }
