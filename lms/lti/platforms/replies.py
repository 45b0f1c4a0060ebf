"""What a call to an LMS comes to: a reply, a passing fault or a refusal."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.text import Truncator
from requests.utils import parse_header_links

from lms.lti.platforms.addresses import origin_of

LONGEST_WAIT = timedelta(days=1)
_PASSING_STATUSES = {408, 425, 429}
_LONGEST_EXCERPT = 300


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            # Most often a maintenance page, which some LMSes serve with status 200.
            raise PassingFault("The LMS answered with something other than JSON.", self) from None

    @property
    def next_url(self) -> str:
        """The next page, as the Link header spells it. Empty on the last."""
        for link in parse_header_links(self.headers.get("Link", "")):
            if "next" in link.get("rel", "").lower().split():
                return self.resolve(link["url"])
        return ""

    def resolve(self, url: str) -> str:
        try:
            return url if origin_of(url) else urljoin(self.url, url)
        except ValueError:
            return url  # No host check will pass it.

    @property
    def excerpt(self) -> str:
        """The start of the body, as one line that is fit to store and show."""
        text = self.body[: 10 * _LONGEST_EXCERPT].decode(errors="replace")
        if "html" in self.headers.get("Content-Type", ""):
            text = strip_tags(text[: 3 * _LONGEST_EXCERPT]) if "<html" not in text.lower() else ""
        printable = "".join(letter if letter.isprintable() else " " for letter in text)
        return Truncator(" ".join(printable.split())).chars(_LONGEST_EXCERPT)


class CallFailed(Exception):
    """Its message is a sentence for a teacher or for staff. `reply` is None if none came."""

    def __init__(self, message: str, reply: Reply | None = None) -> None:
        super().__init__(message)
        self.reply = reply
        self.status = reply.status if reply else None


class PassingFault(CallFailed):
    """The same call may work later. It may also have taken effect already."""

    @property
    def retry_after(self) -> timedelta | None:
        """How long the LMS asked us to wait, if it said."""
        value = self.reply.headers.get("Retry-After", "").strip() if self.reply else ""
        try:
            if value.isdecimal():
                wait = timedelta(seconds=int(value))
            else:
                date = parsedate_to_datetime(value)
                wait = date.replace(tzinfo=date.tzinfo or UTC) - timezone.now()
        except (ValueError, OverflowError):
            return None
        return max(timedelta(), min(wait, LONGEST_WAIT))


class Refusal(CallFailed):
    """The same call will fail again, until someone changes something."""


class NotAllowed(Refusal):
    """Nothing was sent: the platform is not in use, or the host is not one of its own."""


def checked(reply: Reply) -> Reply:
    if 200 <= reply.status < 300:
        return reply
    # Canvas throttles with 403.
    is_throttled = reply.status == 403 and b"rate limit exceeded" in reply.body.lower()
    if reply.status >= 500 or reply.status in _PASSING_STATUSES or is_throttled:
        raise PassingFault(f"The LMS is busy or out of order (status {reply.status}).", reply)
    if reply.status < 400:
        raise Refusal("The LMS redirected the call, which is not followed.", reply)
    reason = f": {reply.excerpt}" if reply.excerpt else "."
    raise Refusal(f"The LMS refused (status {reply.status}){reason}", reply)
