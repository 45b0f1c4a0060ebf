"""Keeps each link tied to its activity."""

from django.core.exceptions import ValidationError
from django.db import transaction

from lms.activities import Key
from lms.locks import lock_course
from lms.lti.grades.choices import copy_choices
from lms.lti.launching.claims import Launch
from lms.lti.linking import parameters
from lms.lti.linking.cloning import clone
from lms.lti.models.launches import Context
from lms.lti.models.links import Link, Ticket

_UNKNOWN = "It names no activity that this LMS was given. It may come from another site."


def link_for(launch: Launch, context: Context) -> Link:
    link, _ = context.links.get_or_create(external_id=launch.link_id)
    told = {"title": launch.link_title, "line_item_url": launch.line_item_url}
    if news := [name for name, value in told.items() if value and value != getattr(link, name)]:
        vars(link).update({name: told[name] for name in news})
        link.save(update_fields=news)
    if (secret := parameters.secret_in(launch)) and (secret != link.parameter or link.fault):
        _follow(link, secret, launch)
    return link


def choose(link: Link, key: Key) -> None:
    link.kind, link.activity_id = key
    link.fault = ""
    link.save(update_fields=["kind", "activity_id", "parameter", "fault"])


@transaction.atomic
def _follow(link: Link, secret: str, launch: Launch) -> None:
    context = link.context
    lock_course(context.course)
    context.course.refresh_from_db()
    link.refresh_from_db(fields=["kind", "activity_id", "parameter", "fault"])
    if link.parameter == secret and not link.fault:
        return
    link.parameter = secret
    try:
        with transaction.atomic():
            _take_up(link, launch)
    except ValidationError as refusal:
        context.course.refresh_from_db()
        link.kind, link.activity_id, link.fault = "", 0, refusal.messages[0][:255]
        link.save(update_fields=["kind", "activity_id", "parameter", "fault"])


def _take_up(link: Link, launch: Launch) -> None:
    ticket = Ticket.objects.filter(secret=link.parameter, platform=launch.platform).first()
    if ticket is None:
        raise ValidationError(_UNKNOWN)
    if ticket.context_id == link.context_id:
        choose(link, (ticket.kind, ticket.activity_id))
        return
    activity_id, original = clone(ticket, link.context, parameters.ancestors_in(launch))
    choose(link, (ticket.kind, activity_id))
    if original:
        copy_choices(original, link)
