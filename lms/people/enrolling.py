"""Enrols and changes learners by the IDs that another system knows them by."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from lms import registry
from lms.locks import lock_course
from lms.models import Course, Learner
from lms.people.memberships import groups_named, place

_DETAILS = ("name", "email", "first_language", "is_active")

# An `external_id`, any of the details, and perhaps `groups`: the names of all of theirs.
Row = Mapping[str, Any]


class Enrolled(NamedTuple):
    created: int
    changed: int
    unchanged: int


@transaction.atomic
def enrol(course: Course, rows: Sequence[Row]) -> Enrolled:
    """Adds those who are new and updates the rest. What a row leaves out is left as it is."""
    lock_course(course)
    known = course.learners.filter(external_id__in=[row["external_id"] for row in rows])
    stored = {
        each.external_id: each for each in known.order_by("pk").select_for_update(no_key=True)
    }
    learners: list[Learner] = []
    new: list[Learner] = []
    edited: list[Learner] = []
    for row in rows:
        learner = stored.get(row["external_id"]) or Learner(
            course=course, external_id=row["external_id"]
        )
        changes = {name: row[name] for name in _DETAILS if name in row}
        if learner.pk is None:
            new.append(learner)
        elif any(getattr(learner, name) != value for name, value in changes.items()):
            edited.append(learner)
        vars(learner).update(changes)
        learner.is_past_writer &= not learner.is_active
        learners.append(learner)
    Learner.objects.bulk_create(new)
    # An upsert, because `bulk_update` builds a CASE for each cell and is many times slower.
    Learner.objects.bulk_create(
        edited,
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=[*_DETAILS, "is_past_writer", "updated_at"],
    )
    if new or edited:
        course.learners.all().tell_namesakes_apart()
    names = {
        each.pk: row["groups"] for each, row in zip(learners, rows, strict=True) if "groups" in row
    }
    changed = {each.pk for each in edited} | _regroup(course, names)
    changed -= {each.pk for each in new}
    return Enrolled(len(new), len(changed), len(rows) - len(new) - len(changed))


@transaction.atomic
def enrol_newcomer(course: Course, row: Row) -> None:
    lock_course(course)
    if course.learners.filter(external_id=row["external_id"]).exists():
        raise ValidationError({"id": "This learner is already enrolled."})
    enrol(course, [row])


@transaction.atomic
def amend(learner: Learner, changes: Row) -> None:
    lock_course(learner.course)
    # Someone who was erased or merged away a moment ago must not be enrolled afresh.
    if Learner.objects.filter(pk=learner.pk).exists():
        enrol(learner.course, [{**changes, "external_id": learner.external_id}])


def _regroup(course: Course, names: Mapping[int, Sequence[str]]) -> set[int]:
    groups = groups_named(course, (name for own in names.values() for name in own))
    wanted = {pk: {groups[name].pk for name in own} for pk, own in names.items()}
    if moved := place(course, wanted, and_no_others=True):
        registry.call(registry.Hook.REGROUPED, course)
    return moved
