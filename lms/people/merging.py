"""Makes one learner of two rows that are the same person."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from lms import registry
from lms.models import Learner
from lms.people.accounts import accounts_that_may_stay
from lms.people.invitations import personal_links
from lms.people.relations import Dependents, dependents_of
from lms.registry import Hook

GONE = "One of the two is no longer in the course. They may have been merged already."
_FILLED_IN = ("name", "email", "first_language")


def why_no_merge(kept: Learner, duplicate: Learner) -> str:
    if kept == duplicate:
        return "Choose two different learners."
    if kept.course_id != duplicate.course_id:
        return "Learners of different courses cannot be merged."
    if kept.is_simulated != duplicate.is_simulated:
        return "A simulated learner cannot be merged with a real one."
    if kept.is_trial != duplicate.is_trial:
        return "A test student cannot be merged with a real learner."
    return ""


def foreseen_refusal(kept: Learner, duplicate: Learner) -> str:
    """Why another app would refuse the merge. It is found by a trial, which is rolled back."""
    try:
        with transaction.atomic():
            registry.call(Hook.BEFORE_MERGE, *_held(kept, duplicate))
            transaction.set_rollback(True)
    except ValidationError as refusal:
        return " ".join(refusal.messages)
    return ""


@transaction.atomic
def merge(kept: Learner, duplicate: Learner, account: int | None = None) -> Learner:
    """Give `kept` all that `duplicate` has, and delete it. If both have accounts, name one's ID."""
    if refusal := why_no_merge(kept, duplicate):
        raise ValidationError(refusal)
    kept, duplicate = _held(kept, duplicate)
    account = _staying_account(kept, duplicate, account)

    # Each was handed out for one row's work, and would now open both.
    personal_links(Learner.objects.filter(pk__in=[kept.pk, duplicate.pk])).revoke()
    registry.call(Hook.BEFORE_MERGE, kept, duplicate)
    # Only now a full lock, so that no new row can point at it. The hook waits for marks being
    # given, and they could not commit past this.
    Learner.objects.select_for_update().get(pk=duplicate.pk)
    kept.groups.add(*duplicate.groups.all())
    duplicate.groups.clear()
    for dependents in dependents_of(duplicate):
        _move(dependents, kept)
    if duplicate.delete()[0] > 1:  # By a relation with no foreign key, such as a generic one.
        raise ValidationError("They were not merged, because some of their work would be lost.")

    for field in _FILLED_IN:
        setattr(kept, field, getattr(kept, field) or getattr(duplicate, field))
    kept.is_active = kept.is_active or duplicate.is_active
    kept.user_id = account
    kept.save()
    registry.call(Hook.AFTER_MERGE, kept)
    registry.call(Hook.REGROUPED, kept.course)
    return kept


def _held(kept: Learner, duplicate: Learner) -> tuple[Learner, Learner]:
    rows = Learner.objects.select_for_update(no_key=True).order_by("pk")
    held = rows.in_bulk([kept.pk, duplicate.pk])
    if len(held) < 2:
        raise ValidationError(GONE)
    return held[kept.pk], held[duplicate.pk]


def _staying_account(kept: Learner, duplicate: Learner, chosen: int | None) -> int | None:
    if not (kept.user_id and duplicate.user_id):
        return kept.user_id or duplicate.user_id
    if chosen not in [user.pk for user in accounts_that_may_stay(kept.user, duplicate.user)]:
        raise ValidationError("Each has an account. Choose the one that they will sign in with.")
    return chosen


def _move(dependents: Dependents, kept: Learner) -> None:
    try:
        dependents.rows.update(**{dependents.field: kept})
    except IntegrityError as clash:
        raise ValidationError(
            f"They were not merged, because both have {dependents.name} "
            "of which a learner can have only one."
        ) from clash
