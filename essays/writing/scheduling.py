"""Moves an assignment's dates, for everyone, a group or one learner."""

from collections.abc import Iterable
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Assignment
from essays.models.assignments import check_order
from essays.models.writing import GroupDates
from essays.writing.dates import dates_for, judge_lateness
from lms.locks import lock_learners
from lms.models import Learner


@transaction.atomic
def set_dates(assignment: Assignment, of_groups: Iterable[GroupDates]) -> None:
    """Save the assignment's own dates, and replace those of its groups."""
    check_order(assignment.opens_at, assignment.due_at)
    assignment.save(update_fields=["opens_at", "due_at", "accepts_late"])
    wanted = list(of_groups)
    assignment.group_dates.exclude(group__in=[row.group for row in wanted]).delete()
    for row in wanted:
        _store(row)
    check_group_dates(assignment)
    judge_lateness(assignment)


@transaction.atomic
def set_group_dates(row: GroupDates) -> None:
    """Replace one group's dates. With neither, it has the assignment's own again."""
    row.assignment = Assignment.objects.select_for_update(no_key=True).get(pk=row.assignment_id)
    row.clean()
    _store(row)
    judge_lateness(row.assignment)


def _store(row: GroupDates) -> None:
    stored = row.assignment.group_dates.filter(group=row.group)
    dates = {"opens_at": row.opens_at, "due_at": row.due_at}
    if not any(dates.values()):
        stored.delete()
    elif stored.exists():
        stored.exclude(**dates).update(**dates)
    else:
        row.save()


def check_group_dates(assignment: Assignment) -> None:
    for row in assignment.group_dates.select_related("group"):
        try:
            row.clean()
        except ValidationError as refusal:
            raise ValidationError(f"{row.group}: {refusal.messages[0]}") from refusal


@transaction.atomic
def set_extension(assignment: Assignment, learner: Learner, due_at: datetime | None) -> None:
    """None takes the learner's extension away."""
    lock_learners(learner.pk)
    assignment.extensions.filter(learner=learner).delete()
    if due_at:
        usual = dates_for(assignment, learner)
        if (earliest := usual.due_at or usual.opens_at) and due_at <= earliest:
            raise ValidationError({"due_at": f"Choose a later time than {learner} has anyway."})
        assignment.extensions.create(learner=learner, due_at=due_at)
    judge_lateness(assignment)
