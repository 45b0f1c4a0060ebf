"""A platform's public keys: kept in the database, and fetched again at a limited rate."""

import time
from datetime import timedelta
from typing import Any

from django.utils import timezone
from jwt import PyJWK, PyJWTError

from lms.lti.models.platforms import KeySet, Platform
from lms.lti.platforms import hosts, transport
from lms.lti.platforms.replies import CallFailed, PassingFault, Refusal

FRESH_FOR = timedelta(hours=1)
# While the key set cannot be fetched. After this, a key that may have been withdrawn is no good.
USABLE_FOR = timedelta(days=1)
BETWEEN_FETCHES = timedelta(seconds=10)
_SECONDS = 5
_MOST_BYTES = 2**18
_SECONDS_BETWEEN_LOOKS = 0.1
_UNDER_WAY = "The LMS's keys are being fetched."


class UnknownKey(Refusal):
    pass


def key_for(platform: Platform, kid: str | None) -> PyJWK:
    """Raises `UnknownKey`, or another `CallFailed` if the keys could not be fetched."""
    hosts.check(platform, platform.key_set_url)
    stored = _stored(platform)
    if key := _choose(stored, kid, FRESH_FOR):
        return key
    _fetch_if_due(stored)
    # A class launches together, so the others wait for the one request that is fetching.
    while not (key := _choose(stored, kid, USABLE_FOR)) and _is_being_fetched(stored):
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        stored.refresh_from_db()
    if key:
        return key
    if stored.fault:
        raise PassingFault(f"The LMS's keys could not be fetched. {stored.fault}")
    raise UnknownKey("The LMS does not publish the key that signed this.")


def fetch(platform: Platform) -> list[dict[str, str]]:
    """The keys that can check a launch, as the platform publishes them now."""
    hosts.check(platform, platform.key_set_url)
    deadline = transport.deadline_in(_SECONDS)
    reply = transport.send("GET", platform.key_set_url, deadline=deadline, most_bytes=_MOST_BYTES)
    document = reply.json()
    listed = document.get("keys") if isinstance(document, dict) else None
    if not isinstance(listed, list) or not (keys := list(filter(None, map(_usable, listed)))):
        raise Refusal("The key set holds no RSA key for signing.")
    return keys


def _stored(platform: Platform) -> KeySet:
    url = platform.key_set_url
    stored, _ = KeySet.objects.get_or_create(platform=platform, defaults={"url": url})
    if stored.url != url:
        stored = KeySet(pk=stored.pk, platform=platform, url=url)
        stored.save()
    return stored


def _fetch_if_due(stored: KeySet) -> None:
    now = timezone.now()
    row = KeySet.objects.filter(pk=stored.pk, url=stored.url)
    # Anyone can send a launch with a made-up key ID. Of all hosts, one request wins this update.
    if row.exclude(tried_at__gt=now - BETWEEN_FETCHES).update(tried_at=now, fault=_UNDER_WAY):
        try:
            row.update(keys=fetch(stored.platform), fetched_at=now, fault="")
        except CallFailed as failure:
            row.update(fault=str(failure))
    stored.refresh_from_db()


def _is_being_fetched(stored: KeySet) -> bool:
    if stored.fault != _UNDER_WAY or stored.tried_at is None:
        return False
    return timezone.now() - stored.tried_at < timedelta(seconds=_SECONDS)


def _choose(stored: KeySet, kid: str | None, oldest: timedelta) -> PyJWK | None:
    if stored.fetched_at is None or timezone.now() - stored.fetched_at > oldest:
        return None
    if not kid and len(stored.keys) == 1:
        return PyJWK(stored.keys[0])
    return next((PyJWK(key) for key in stored.keys if key["kid"] == kid), None)


def _usable(jwk: Any) -> dict[str, str] | None:
    """Only the public numbers, and only for RS256, whatever else the entry says."""
    if not isinstance(jwk, dict) or jwk.get("kty") != "RSA" or jwk.get("use", "sig") != "sig":
        return None
    key = {name: jwk.get(name, "") for name in ("kid", "kty", "n", "e")} | {"alg": "RS256"}
    if not all(isinstance(value, str) and value.isprintable() for value in key.values()):
        return None
    try:
        PyJWK(key)
    except (PyJWTError, ValueError):
        return None
    return key
