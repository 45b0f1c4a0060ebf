"""Tries a connection, so that staff find a mistake before a teacher does."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from lms.lti.models.platforms import Platform
from lms.lti.platforms import key_sets, scopes, tokens, transport
from lms.lti.platforms.replies import CallFailed

_SERVICES = {"Sending grades": scopes.SCORES, "Reading class lists": scopes.ROSTER}


class Finding(NamedTuple):
    subject: str
    fault: str


def check(platform: Platform) -> Iterator[Finding]:
    yield _tried("The LMS's keys", partial(key_sets.fetch, platform))
    deadline = transport.deadline_in()
    for subject, scope in _SERVICES.items():
        yield _tried(subject, partial(tokens.token_for, platform, scope, deadline, renew=True))


def _tried(subject: str, attempt: Callable[[], object]) -> Finding:
    try:
        attempt()
    except CallFailed as failure:
        return Finding(subject, str(failure))
    return Finding(subject, "")
