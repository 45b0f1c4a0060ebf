"""Issues the secrets that deep links carry."""

from lms.activities import Key
from lms.lti.models.launches import Context
from lms.lti.models.links import Ticket


def ticket_for(context: Context, key: Key) -> Ticket:
    kind, activity_id = key
    details = {"platform": context.platform, "origin": origin_of(context, key)}
    return context.tickets.get_or_create(kind=kind, activity_id=activity_id, defaults=details)[0]


def origin_of(context: Context, key: Key) -> int:
    kind, activity_id = key
    if not activity_id:
        return context.pk
    clone = context.clones.filter(kind=kind, activity_id=activity_id).first()
    return clone.origin if clone else activity_id
