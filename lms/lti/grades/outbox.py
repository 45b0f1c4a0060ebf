"""Keeps the outbox in step with what each activity says that a gradebook should hold."""

from lms.lti.models.links import Link


def link_launched(link: Link) -> None:
    """Call it after each launch of a link, once the link and its context are saved."""
