"""Tells learners their marks, and takes that back."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction

from essays.marking.logged import log_releases, log_withdrawals
from essays.marking.outcomes import Verdict, outcomes
from essays.marking.stages import essays_of
from essays.models import Assignment, Release
from lms.cohorts import Cohort
from lms.locks import lock_course
from lms.models.acts import Actor, user_in
from lms.results import results_changed


class Released(NamedTuple):
    marks: int
    estimates: int
    left_out: int  # Named, but no longer as they were shown.


@transaction.atomic
def release(
    cohort: Cohort,
    assignment: Assignment,
    by: Actor,
    *,
    marks: Collection[str] = (),
    accepted: Collection[str] = (),
) -> Released:
    """Release the outcomes whose tokens are given. An estimate goes only if it is `accepted`."""
    essays, named, accepted = essays_of(cohort, assignment), {*marks, *accepted}, set(accepted)
    hold(cohort, assignment)
    unchanged = [
        outcome
        for outcome in outcomes(essays, assignment.scale)
        if outcome.offer and outcome.token in (accepted if outcome.estimate else named)
    ]
    releases = [
        Release(pk=outcome.row["pk"], released_by=user_in(by), **outcome.offer._asdict())
        for outcome in unchanged
        if outcome.offer and outcome.is_due
    ]
    Release.objects.bulk_create(
        releases,
        update_conflicts=True,
        unique_fields=["essay"],
        update_fields=[*Verdict._fields, "released_by", "released_at"],
    )
    log_releases(assignment, releases, by)
    writers = [outcome.row["learner"] for outcome in unchanged if outcome.is_due]
    results_changed(assignment.course, "essay", writers, assignment.pk)
    own = sum(each.model_version is None for each in releases)
    return Released(own, len(releases) - own, len(named) - len(unchanged))


@transaction.atomic
def withdraw(cohort: Cohort, assignment: Assignment, essay_ids: Collection[str], by: Actor) -> int:
    hold(cohort, assignment)
    releases, named = Release.objects.filter(essay__in=essays_of(cohort, assignment)), {*essay_ids}
    writers = releases.values_list("pk", "essay__learner")
    found = {pk: learner for pk, learner in writers if str(pk) in named}
    log_withdrawals(list(assignment.essays.filter(pk__in=found).only("assignment", "learner")), by)
    count = Release.objects.filter(pk__in=found).delete()[0]
    results_changed(assignment.course, "essay", list(found.values()), assignment.pk)
    return count


def hold(cohort: Cohort, assignment: Assignment) -> None:
    """Make marks, scores, resubmissions, merges and a new term wait until the transaction ends."""
    lock_course(cohort.course)
    essays_of(cohort, assignment).lock()
