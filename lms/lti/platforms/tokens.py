"""Access tokens, by the client-credentials grant with a signed assertion."""

import re
import time
import uuid
from hashlib import sha256
from typing import Any

from django.core.cache import cache

from lms.lti.models.platforms import Platform
from lms.lti.platforms import hosts, keys, transport
from lms.lti.platforms.replies import Refusal, Reply

_ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
_ASSERTION_SECONDS = 300
_SKEW_SECONDS = 60
_LONGEST_SECONDS = 3600
_MOST_BYTES = 2**16


class NoToken(Refusal):
    """The LMS does not know us, or does not grant the scope. The call itself was not made."""


def token_for(platform: Platform, scope: str, deadline: float, *, renew: bool = False) -> str:
    # Schools share a token URL on hosted Canvas, and a client ID means nothing without one.
    names = (platform.pk, platform.client_id, platform.token_url, scope)
    name = f"lti-token-{sha256(repr(names).encode()).hexdigest()}"
    if renew:
        cache.delete(name)
    if not (token := cache.get(name)):
        token, seconds = _read(_request(platform, scope, deadline).json())
        cache.set(name, token, seconds - _SKEW_SECONDS)
    return token


def _request(platform: Platform, scope: str, deadline: float) -> Reply:
    hosts.check(platform, platform.token_url)
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": _ASSERTION_TYPE,
        "client_assertion": _assertion(platform),
        "scope": scope,
    }
    try:
        return transport.send(
            "POST", platform.token_url, data=form, deadline=deadline, most_bytes=_MOST_BYTES
        )
    except Refusal as refusal:
        # Without the reply, whose status would be taken for that of the call.
        raise NoToken(f"Lingauge could not get access to {platform}. {refusal}") from refusal


def _assertion(platform: Platform) -> str:
    now = int(time.time())
    return keys.sign(
        {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            "iat": now - _SKEW_SECONDS,  # An LMS whose clock is behind refuses the future.
            "exp": now + _ASSERTION_SECONDS,
            "jti": str(uuid.uuid4()),
        }
    )


def _read(grant: Any) -> tuple[str, int]:
    token = grant.get("access_token") if isinstance(grant, dict) else None
    if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):
        raise NoToken("The LMS's answer holds no access token.")
    try:
        return token, min(int(grant["expires_in"]), _LONGEST_SECONDS)
    except (KeyError, TypeError, ValueError, OverflowError):
        return token, _LONGEST_SECONDS  # If that is too long, a 401 renews it.
