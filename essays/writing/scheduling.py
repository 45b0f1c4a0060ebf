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
    assignment.group_dates.all().delete()
    GroupDates.objects.bulk_create(row for row in of_groups if row.opens_at or row.due_at)
    check_group_dates(assignment)
    judge_lateness(assignment)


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
