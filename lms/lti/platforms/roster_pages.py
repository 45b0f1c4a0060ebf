"""Reads a roster from the Names and Role Provisioning Service, page by page."""

import time
from collections.abc import Iterator
from typing import Any

from lms.lti.launching.claims import is_id, name_in, text
from lms.lti.launching.members import Member
from lms.lti.launching.roles import Role, role_of
from lms.lti.models.launches import Context
from lms.lti.platforms import scopes
from lms.lti.platforms.addresses import origin_of
from lms.lti.platforms.calls import PassingFault, Refusal, call

MOST_PAGES = 500
MOST_MEMBERS = 20_000
MOST_SECONDS = 300
_ACCEPT = {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}


def pages(context: Context) -> Iterator[list[Member]]:
    """Ends without an error only if every page, and every member in each, was read."""
    platform, first_url = context.platform, context.roster_url
    url, count, unreadable = first_url, 0, 0
    seen: set[str] = set()
    give_up_at = time.monotonic() + MOST_SECONDS
    while url:
        if origin_of(url) != origin_of(first_url):
            raise Refusal("The class list's next page is on another host.")
        if url in seen or len(seen) == MOST_PAGES:
            raise Refusal("The class list's pages do not come to an end.")
        if time.monotonic() > give_up_at:
            raise PassingFault("The LMS took too long to give the whole class list.")
        seen.add(url)
        reply = call(platform, "GET", url, scopes.ROSTER, headers=_ACCEPT)
        rows = _rows(container := reply.json())
        # Moodle may sign an address that a teacher typed as a custom parameter.
        if platform.is_moodle and _course_of(container) != context.external_id:
            raise Refusal("The LMS gave the class list of another course.")
        if (count := count + len(rows)) > MOST_MEMBERS:
            raise Refusal(f"The class list has more than {MOST_MEMBERS:,} people.")
        members = list(filter(None, map(_member, rows)))
        unreadable += len(rows) - len(members)
        yield members
        url = reply.next_url
    if unreadable:
        raise Refusal(f"The LMS gave no usable ID or roles for {unreadable} of the {count} people.")
    if not count:  # A course has at least its teacher, so the LMS is withholding the list.
        raise Refusal("The LMS lists nobody in this course. It may have ended.")


def _rows(container: Any) -> list[Any]:
    rows = container.get("members") if isinstance(container, dict) else None
    if not isinstance(rows, list):
        raise Refusal("The LMS's answer is not a class list.")
    return rows


def _course_of(container: dict[str, Any]) -> str:
    course = container.get("context")
    return text(course.get("id")) if isinstance(course, dict) else ""


def _member(row: Any) -> Member | None:
    if not isinstance(row, dict) or not is_id(row.get("user_id")):
        return None
    if text(row.get("status")).lower() not in ("", "active"):
        return Member(text(row["user_id"]), Role.NONE)
    if not isinstance(roles := row.get("roles"), list):
        return None
    role = role_of(map(text, roles))
    return Member(text(row["user_id"]), role, name_in(row), text(row.get("email")))
