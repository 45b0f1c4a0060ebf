"""Calls to a platform's services. Make them outside any transaction."""

from http import HTTPStatus
from typing import Any

from lms.lti.models.platforms import Platform
from lms.lti.platforms import hosts, tokens, transport
from lms.lti.platforms.replies import CallFailed, NotAllowed, PassingFault, Refusal, Reply
from lms.lti.platforms.tokens import NoToken

__all__ = ["CallFailed", "NoToken", "NotAllowed", "PassingFault", "Refusal", "Reply", "call"]


def call(
    platform: Platform,
    method: str,
    url: str,
    scope: str,
    *,
    headers: dict[str, str] | None = None,
    params: dict[str, Any] | None = None,
    json: Any = None,
    seconds: float | None = None,
) -> Reply:
    """A successful reply, or `PassingFault` or `Refusal`. `seconds` bounds all of it."""
    hosts.check(platform, url)
    deadline = transport.deadline_in(seconds)

    def attempt(renew: bool) -> Reply:
        token = tokens.token_for(platform, scope, deadline, renew=renew)
        signed = (headers or {}) | {"Authorization": f"Bearer {token}"}
        return transport.send(
            method, url, deadline=deadline, headers=signed, params=params, json=json
        )

    try:
        return attempt(renew=False)
    except Refusal as refusal:
        if refusal.status != HTTPStatus.UNAUTHORIZED:
            raise
    return attempt(renew=True)
