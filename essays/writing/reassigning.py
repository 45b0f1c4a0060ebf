"""Puts right an essay that is under the wrong name."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.marking.logged import log_removal, log_withdrawals
from essays.models import Assignment, Essay, Release
from essays.models.results import Comment
from essays.models.writing import EssayVersion
from essays.queueing import request_scores
from essays.writing.dates import judge_lateness
from essays.writing.handing_in import hand_in, versions_of
from essays.writing.merging import absorb
from lms.imports.people import CANVAS, moodle_kind
from lms.locks import lock_learners
from lms.models import Learner
from lms.models.acts import Actor
from lms.models.imports import Alias
from lms.results import results_changed


class Moved(NamedTuple):
    leaves_own_essay: bool
    undid_release: bool


def stamp_of(*essays: Essay) -> str:
    """Whose they are and at which versions, so that only what was shown is confirmed."""
    return " ".join(f"{essay.pk}-{essay.learner_id}-{essay.version}" for essay in essays)


@transaction.atomic
def reassign(essay: Essay, learner: Learner, by: Actor) -> Moved:
    """Move the essay, with its versions and its mark."""
    assignment = essay.assignment
    if learner.course_id != assignment.course_id:
        raise ValidationError({"learner": "They are not in this course."})
    lock_learners(essay.learner_id, learner.pk)
    if assignment.essays.filter(learner=learner).exists():
        raise ValidationError({"learner": f"{learner} already has an essay here."})
    if not Essay.objects.filter(pk=essay.pk, learner=essay.learner_id).update(learner=learner):
        raise ValidationError("This essay has just been moved. Check whose it is now.")
    log_withdrawals([essay], by)
    left = _give_back_own_versions(essay)
    _forget_numbers(assignment, essay.learner, learner)
    judge_lateness(assignment)
    return Moved(left is not None, _withdraw(essay))


@transaction.atomic
def swap(first: Essay, second: Essay, seen: str, by: Actor) -> Moved:
    """Give each learner the other's essay, with its mark. `seen` is their stamp as shown."""
    if first == second or first.assignment_id != second.assignment_id:
        raise ValidationError("Only two essays on the same task can be swapped.")
    _take_from_learners([first, second], seen)
    log_withdrawals([first, second], by)
    left = [_give_back_own_versions(essay) for essay in (first, second)]
    for giver, received, own in zip((first, second), (second, first), left, strict=True):
        if own:
            absorb(received, own)
        Essay.objects.filter(pk=received.pk).update(learner=giver.learner_id)
    _forget_numbers(first.assignment, first.learner, second.learner)
    judge_lateness(first.assignment)
    return Moved(any(left), _withdraw(first, second))


@transaction.atomic
def remove(essay: Essay, seen: str, by: Actor) -> Essay | None:
    """Delete the latest text, with its mark. Gives the essay that any earlier versions make."""
    _take_from_learners([essay], seen)
    latest, *earlier = versions_of(essay)
    if is_by(latest, essay.learner):
        raise ValidationError(f"{essay.learner} handed this in themselves, so it stays.")
    log_removal(essay, by)
    left = _restore(essay, earlier[0]) if earlier else None
    Essay.objects.filter(pk=essay.pk).delete()
    _tell_gradebook(essay)
    _forget_numbers(essay.assignment, essay.learner)
    if not essay.assignment.marked_by_hand:
        request_scores(essay.assignment.scale)
    return left


def is_by(version: EssayVersion, learner: Learner) -> bool:
    """Did they hand it in themselves, on this site?"""
    return learner.user_id is not None and version.stored_by_id == learner.user_id


def _take_from_learners(essays: list[Essay], seen: str) -> None:
    """Leave the essays with nobody. Each must be given away or deleted before the commit."""
    lock_learners(*(essay.learner_id for essay in essays))
    rows = essays[0].assignment.essays.only("assignment", "learner", "version")
    # All of them, in the order in which releasing and `judge_lateness` lock them.
    stored = {row.pk: row for row in rows.select_for_update(no_key=True).order_by("pk")}
    now = stamp_of(*(stored[essay.pk] for essay in essays if essay.pk in stored))
    if not seen == now == stamp_of(*essays):
        raise ValidationError("This has just been done, or an essay has changed. Look again.")
    # One essay a learner is checked row by row, but foreign keys only at the commit.
    for essay in essays:
        Essay.objects.filter(pk=essay.pk).update(learner=-essay.learner_id)


def _give_back_own_versions(essay: Essay) -> Essay | None:
    """What they handed in themselves, before an import put another's text over it, is theirs."""
    versions = versions_of(essay)
    own = next((each for each in versions if is_by(each, essay.learner)), None)
    return _restore(essay, own) if own and own is not versions[0] else None


def _restore(essay: Essay, version: EssayVersion) -> Essay:
    """Make this version, and those before it, an essay of the learner who had them."""
    restored = Essay(assignment=essay.assignment, learner=essay.learner, text=version.text)
    restored.version, restored.handed_in_at = version.number, version.handed_in_at
    # The time of an import says nothing of when it was written.
    restored.reported_late = None if is_by(version, essay.learner) else False
    hand_in(restored)
    essay.versions.filter(number__lte=version.number).update(essay=restored)
    Comment.objects.filter(essay=essay, essay_version__lte=version.number).update(essay=restored)
    return restored


def _forget_numbers(assignment: Assignment, *learners: Learner) -> None:
    """The import that misplaced the essay took its LMS number to be the wrong learner's too.

    Kept, it would send their marks back to each other's rows. Canvas's number serves the whole
    course, and goes only between namesakes: a row with another name is questioned anyway.
    """
    aliases = Alias.objects.filter(learner__in=learners)
    aliases.filter(kind=moodle_kind(assignment.pk)).delete()
    if len({each.name.casefold() for each in learners}) < len(learners):
        aliases.filter(kind=CANVAS).delete()


def _withdraw(*essays: Essay) -> bool:
    """The essays are as they were read, so they name those who were told."""
    count = Release.objects.filter(essay__in=essays).delete()[0]
    _tell_gradebook(*essays)
    return bool(count)


def _tell_gradebook(*essays: Essay) -> None:
    results_changed(essays[0].assignment.course, "essay", [essay.learner_id for essay in essays])
