"""The first step of a launch. It stores nothing here, because anyone can ask for it.

The browser keeps a secret, whose digest is the nonce. The state names the nonce and is signed.
So a launch is good only in the browser that began it.
"""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Self
from urllib.parse import urlencode, urlsplit

from django.core import signing

from lms.lti.launching.claims import LONGEST_ID, text
from lms.lti.launching.refusals import LaunchRefused, StaleLaunch
from lms.lti.models.platforms import Platform

LIFETIME = timedelta(minutes=15)
LONGEST_HINT = 4000
_SALT = "lms.lti.launching.logins"


@dataclass(frozen=True)
class Login:
    platform_id: int
    nonce: str
    storage_target: str  # The platform's frame that keeps the secret, if it offers one.

    @classmethod
    def begin(cls, platform: Platform, storage_target: str) -> tuple[Self, str]:
        """With the secret that the browser must keep."""
        secret = secrets.token_urlsafe(32)
        return cls(platform.pk, _digest(secret), storage_target[:100]), secret

    @classmethod
    def read(cls, state: str) -> Self:
        """However old it is, so that a late launch can be put down to its platform."""
        try:
            return cls(**signing.loads(state, salt=_SALT))
        except signing.BadSignature:
            raise StaleLaunch(
                "A launch came without a state that this site gave out. Check that the LMS's "
                "tool is LTI 1.3, with this site's login URL, and that all hosts share SECRET_KEY."
            ) from None

    @property
    def state(self) -> str:
        return signing.dumps(asdict(self), salt=_SALT)

    @property
    def key(self) -> str:
        """Names the secret in a cookie or in storage. Two launches at once have two."""
        return f"lti-state-{self.nonce[:16]}"

    def is_proved_by(self, secret: str) -> bool:
        return secrets.compare_digest(_digest(secret), self.nonce)


def check_age(state: str) -> None:
    try:
        signing.loads(state, salt=_SALT, max_age=LIFETIME)
    except signing.SignatureExpired:
        raise StaleLaunch(
            "The launch came too long after its login, as when an old tab is reloaded. "
            "The person only needs to open the activity again."
        ) from None


def platform_for(asked: Mapping[str, str]) -> Platform:
    """The client ID is optional. Without it, the deployment may tell registrations apart."""
    issuer, client_id = (text(asked.get(name))[:LONGEST_ID] for name in ("iss", "client_id"))
    found = Platform.objects.filter(issuer=issuer)
    if client_id:
        found = found.filter(client_id=client_id)
    deployment = text(asked.get("lti_deployment_id"))
    for candidates in (found, found.in_use(), found.filter(deployments__external_id=deployment)):
        if len(few := list(candidates[:2])) == 1:
            return few[0]
    if found:
        raise LaunchRefused(
            f"Several registrations have the issuer “{issuer}”, and the login named neither a "
            "client ID nor a deployment that only one of them lists. Add the deployment ID to "
            "the right one."
        )
    raise LaunchRefused(
        f"No LMS is registered with the issuer “{issuer}” and the client ID “{client_id}”. "
        "Register it, or correct those two fields.",
        heading="This course site is not connected to Lingauge",
        advice="Give the reference below to whoever looks after your course site.",
    )


def check_in_use(platform: Platform) -> None:
    if not platform.is_in_use:
        raise LaunchRefused(
            "The LMS is not yet approved, or is switched off. Approve it or switch it on.",
            heading="The connection to Lingauge is not switched on",
            advice="Give the reference below to whoever looks after your course site.",
        )


def authorization_url(
    platform: Platform, login: Login, asked: Mapping[str, str], redirect_uri: str
) -> str:
    hints = {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    if not hints.get("login_hint") or any(len(hint) > LONGEST_HINT for hint in hints.values()):
        raise LaunchRefused(
            f"The login had no login_hint, or a hint of over {LONGEST_HINT} characters. "
            "Check that the LMS's tool is LTI 1.3.",
            status=400,
        )
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": redirect_uri,
        "state": login.state,
        "nonce": login.nonce,
        **hints,
    }
    url = urlsplit(platform.authorization_url)
    return url._replace(query="&".join(filter(None, [url.query, urlencode(query)]))).geturl()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
