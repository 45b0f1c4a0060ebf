"""Gives a copied course its own copy of each activity that its links name."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from lms import activities
from lms.activities import Key
from lms.lti.linking.contexts import awaits_set_up
from lms.lti.linking.tickets import origin_of
from lms.lti.models.launches import Context
from lms.lti.models.links import Clone, Link, Ticket

_GONE = "The activity that it was copied from has been deleted."


def clone(ticket: Ticket, context: Context, ancestors: Sequence[str]) -> tuple[int, Link | None]:
    """The ID of the context's own copy, and any link to what it was copied from.

    The caller holds the course's lock, so that a class that launches at once makes one copy.
    """
    source = _source(ticket, context, ancestors)
    model = source and source[0].links.filter(kind=ticket.kind, activity_id=source[1]).last()
    if (own := _own(context, ticket.kind, ticket.origin)) is not None:
        return own, model
    if source is None:
        raise ValidationError(_GONE)
    parent, activity_id = source
    if awaits_set_up(course := context.course):
        course.language, course.time_zone = parent.course.language, parent.course.time_zone
        course.save(update_fields=["language", "time_zone"])
    for key in activities.kind_named(ticket.kind).needs(parent.course):
        if _own(context, key[0], origin := origin_of(parent, key)) is None:
            _copy(key, origin, context)
    return _copy((ticket.kind, activity_id), ticket.origin, context), model


def _own(context: Context, kind: str, origin: int) -> int | None:
    if known := context.clones.filter(kind=kind, origin=origin).first():
        return known.activity_id
    # A link may be copied back to the course in which its activity began.
    return origin if activities.find(context.course, kind, origin) else None


def _source(
    ticket: Ticket, context: Context, ancestors: Sequence[str]
) -> tuple[Context, int] | None:
    """The nearest earlier copy that a teacher of this course teaches, or else the ticket's own.

    A history can be typed, so it only chooses among courses that they could open anyway.
    """
    teachers = User.objects.filter(courses_taught=context.course)
    taught = Clone.objects.filter(
        kind=ticket.kind,
        origin=ticket.origin,
        context__deployment__platform=ticket.platform_id,
        context__course__instructors__in=teachers,
    ).exclude(context=context)
    others = [(each.context, each.activity_id) for each in taught.order_by("-pk")]
    issued = [(ticket.context, ticket.activity_id)] if ticket.context else []
    named = [each for name in ancestors for each in issued + others if each[0].external_id == name]
    for parent, activity_id in named + issued + others:
        if activities.find(parent.course, ticket.kind, activity_id):
            return parent, activity_id
    return None


def _copy(key: Key, origin: int, context: Context) -> int:
    kind, activity_id = key
    copy_id = activities.kind_named(kind).copy(activity_id, context.course)
    context.clones.create(kind=kind, origin=origin, activity_id=copy_id)
    return copy_id
