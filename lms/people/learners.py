"""Adds and changes learners, and names their groups."""

import secrets
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from lms import registry
from lms.locks import lock_course
from lms.models import Course, Group, Learner
from lms.registry import Hook

OWN_ID_PREFIX = "lg-"


def new_external_id() -> str:
    """For a learner whom no LMS has given an ID. The prefix keeps it apart from an LMS's."""
    return f"{OWN_ID_PREFIX}{secrets.token_hex(6)}"


@transaction.atomic
def add_learner(
    course: Course, name: str, email: str = "", groups: Iterable[Group] = ()
) -> Learner:
    lock_course(course)
    if course.learners.filter(name=name, email__iexact=email).exists():
        raise ValidationError(
            f"{name} is already in the course, or has left it. "
            "To add a namesake, give a different email or add an initial."
        )
    learner = course.learners.create(external_id=new_external_id(), name=name, email=email)
    learner.groups.set(groups)
    return learner


@transaction.atomic
def change_learner(
    learner: Learner, *, groups: Iterable[Group], has_left: bool, **details: str
) -> None:
    # Only these columns, so that an account connected a moment ago is not written over.
    if Learner.objects.filter(pk=learner.pk).update(is_active=not has_left, **details):
        learner.groups.set(groups)
        learner.course.learners.all().tell_namesakes_apart()
        registry.call(Hook.REGROUPED, learner.course)


@transaction.atomic
def regroup(group: Group, *, joining: Iterable[int] = (), leaving: Iterable[int] = ()) -> None:
    group.learners.add(*joining)
    group.learners.remove(*leaving)
    registry.call(Hook.REGROUPED, group.course)


@transaction.atomic
def delete_group(group: Group) -> None:
    group.delete()
    registry.call(Hook.REGROUPED, group.course)


@transaction.atomic
def name_group(group: Group, name: str) -> Group:
    """Saves a new group, or renames one."""
    lock_course(group.course)
    if group.course.groups.filter(name=name).exclude(pk=group.pk).exists():
        raise ValidationError({"name": "The course already has a group with this name."})
    group.name = name
    group.save()
    return group
