"""The signed answer to a deep-linking request."""

import json
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils import timezone

from lms.activities import Activity
from lms.lti.grades.choices import line_item_for
from lms.lti.launching.claims import LTI
from lms.lti.linking import parameters
from lms.lti.linking.pickers import RESOURCE_LINK
from lms.lti.linking.tickets import ticket_for
from lms.lti.models.links import Picker
from lms.lti.platforms.keys import sign

_DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_VALID_FOR = timedelta(minutes=10)
_CLOCK_SKEW = timedelta(seconds=60)  # An LMS refuses a token that comes from its future.


def reply(picker: Picker, chosen: Sequence[Activity], launch_url: str) -> str:
    """With nothing chosen, it tells the LMS that the teacher has cancelled."""
    platform, now = picker.context.platform, timezone.now()
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "iat": int((now - _CLOCK_SKEW).timestamp()),
        "exp": int((now + _VALID_FOR).timestamp()),
        "nonce": secrets.token_hex(16),
        "jti": secrets.token_hex(16),
        f"{LTI}deployment_id": picker.context.deployment.external_id,
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": "1.3.0",
        f"{_DEEP_LINKING}content_items": [_item(picker, each, launch_url) for each in chosen],
    }
    if picker.data:
        claims[f"{_DEEP_LINKING}data"] = json.loads(picker.data)
    Picker.objects.filter(pk=picker.pk).update(answered_at=now)
    return sign(claims)


def _item(picker: Picker, activity: Activity, launch_url: str) -> dict[str, Any]:
    item: dict[str, Any] = {
        "type": RESOURCE_LINK,
        "title": activity.title,
        "url": launch_url,
        "custom": {parameters.ACTIVITY: ticket_for(picker.context, activity.key).secret},
    }
    if picker.accepts_line_items and (column := line_item_for(picker.context, *activity.key)):
        item["lineItem"] = column
    # `available` gets no end: the link also leads to an extension, and to the released mark.
    if activity.opens_at:
        item["available"] = {"startDateTime": _moment(activity.opens_at)}
    if activity.due_at:
        item["submission"] = {"endDateTime": _moment(activity.due_at)}
    return item


def _moment(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
