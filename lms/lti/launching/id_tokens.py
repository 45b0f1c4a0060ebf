"""Checks the token that a platform signs for a launch."""

from datetime import timedelta
from typing import Any

import jwt
from django.utils import timezone

from lms.lti.launching.claims import Launch, text
from lms.lti.launching.logins import LIFETIME, Login
from lms.lti.launching.refusals import LaunchRefused, StaleLaunch
from lms.lti.models.launches import UsedNonce
from lms.lti.models.platforms import Platform
from lms.lti.platforms.key_sets import key_for
from lms.lti.platforms.replies import CallFailed, PassingFault

CLOCK_SKEW = timedelta(seconds=60)
LONGEST_TOKEN = 100_000
_ALGORITHM = "RS256"
_CLOCKS = "If it happens often, set the clocks of the LMS and of this server."
_REPLAYED = (
    "The launch had been used already, as when a page is reloaded. "
    "The person only needs to open the activity again."
)
_CAUSES: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "The signature is not that of the LMS's key. Check the key set URL.",
    jwt.ImmatureSignatureError: f"The token is dated over a minute ahead. {_CLOCKS}",
    jwt.InvalidAudienceError: "The token is meant for another tool. Check the client ID.",
    jwt.InvalidIssuerError: "The token is from another issuer. Check the issuer.",
}
_UNREADABLE = "The token is not a well-formed JWT. Check that the LMS's tool is LTI 1.3."


def checked_launch(platform: Platform, login: Login, token: str) -> Launch:
    claims = _decode(platform, token)
    has_others = isinstance(claims["aud"], list) and len(claims["aud"]) > 1
    if (claims.get("azp") or ("" if has_others else platform.client_id)) != platform.client_id:
        raise LaunchRefused("The token's azp does not name this tool. Check the client ID.")
    if claims["nonce"] != login.nonce:
        raise LaunchRefused("The token's nonce belongs to another login. Try the launch again.")
    if UsedNonce.objects.filter(nonce=login.nonce).exists():
        raise StaleLaunch(_REPLAYED)
    return Launch.read(platform, claims)


def use_up(login: Login) -> None:
    """Of two requests with one launch, only one gets past this."""
    # The state is refused by then, even by a host whose clock is behind.
    expiry = {"expires_at": timezone.now() + 2 * LIFETIME}
    if not UsedNonce.objects.get_or_create(nonce=login.nonce, defaults=expiry)[1]:
        raise StaleLaunch(_REPLAYED)


def _decode(platform: Platform, token: str) -> dict[str, Any]:
    if len(token) > LONGEST_TOKEN:
        raise LaunchRefused(f"The token is over {LONGEST_TOKEN:,} characters. Send fewer fields.")
    try:
        return jwt.decode(
            token,
            _key(platform, jwt.get_unverified_header(token)),
            algorithms=[_ALGORITHM],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=CLOCK_SKEW,
            # Some LMSes send a number as the subject.
            options={"require": ["exp", "iat", "nonce"], "verify_sub": False, "verify_jti": False},
        )
    except jwt.ExpiredSignatureError:
        raise StaleLaunch(f"The token had expired. {_CLOCKS}") from None
    except jwt.MissingRequiredClaimError as missing:
        raise LaunchRefused(
            f"The token has no “{missing.claim}”, which LTI requires. Tell the LMS's maker."
        ) from None
    except (jwt.PyJWTError, TypeError, OverflowError, RecursionError) as fault:
        raise LaunchRefused(_CAUSES.get(type(fault), _UNREADABLE)) from None


def _key(platform: Platform, header: dict[str, Any]) -> jwt.PyJWK:
    if header.get("alg") != _ALGORITHM:
        raise LaunchRefused(f"The token is not signed with {_ALGORITHM}, which LTI requires.")
    try:
        return key_for(platform, text(header.get("kid")))
    except CallFailed as failure:
        status = 503 if isinstance(failure, PassingFault) else 403
        raise LaunchRefused(f"{failure} Check the key set URL.", status=status) from None
