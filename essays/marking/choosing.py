"""Releases or withdraws what a program names: all of it or, if any cannot be, none."""

from collections.abc import Collection, Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.marking import releasing
from essays.marking.outcomes import outcomes
from essays.marking.stages import essays_of
from essays.models import Assignment
from lms.cohorts import Cohort
from lms.models.acts import Actor

_UNKNOWN = "The assignment has no such essay by a learner who is in the class."
_UNMARKED = "It has no mark. To release a model's estimate, name it in `accept`."
_STALE = "This is not on offer. The mark, estimate, comment, text or writer may have changed."


@transaction.atomic
def release_chosen(
    cohort: Cohort,
    assignment: Assignment,
    by: Actor,
    essay_ids: Sequence[int] | None,
    accepted: Sequence[str],
) -> releasing.Released:
    """The marks of these essays, or with None the cohort's, and the offers that are accepted."""
    everyone = Cohort(cohort.course)
    releasing.hold(everyone, assignment)
    essays = essays_of(everyone, assignment)
    found = {each.row["pk"]: each for each in outcomes(essays, assignment.scale)}
    marks = {pk: each.token for pk, each in found.items() if each.given}
    offers = {each.token for each in found.values() if each.offer} if accepted else set()
    _refuse(
        _missing("essays", essay_ids or (), marks, _UNMARKED)
        | _missing("essays", essay_ids or (), found, _UNKNOWN)
        | _missing("accept", accepted, offers, _STALE)
    )
    chosen = _ids_in(cohort, assignment) if essay_ids is None else essay_ids
    tokens = [marks[pk] for pk in chosen if pk in marks]
    return releasing.release(everyone, assignment, by, marks=tokens, accepted=accepted)


@transaction.atomic
def withdraw_chosen(
    cohort: Cohort, assignment: Assignment, by: Actor, essay_ids: Sequence[int] | None
) -> int:
    known = _ids_in(cohort, assignment)
    _refuse(_missing("essays", essay_ids or (), known, _UNKNOWN))
    chosen = known if essay_ids is None else essay_ids
    return releasing.withdraw(cohort, assignment, [str(pk) for pk in chosen], by)


def _ids_in(cohort: Cohort, assignment: Assignment) -> set[int]:
    return set(essays_of(cohort, assignment).values_list("pk", flat=True))


def _missing(
    field: str, named: Sequence[object], known: Collection[object], why: str
) -> dict[str, str]:
    return {f"{field}.{place}": why for place, each in enumerate(named) if each not in known}


def _refuse(problems: Mapping[str, str]) -> None:
    if problems:
        raise ValidationError(dict(problems))
