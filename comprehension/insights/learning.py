"""Has a course's model learn from new play by itself, since a teacher has no admin."""

from datetime import datetime, timedelta
from itertools import takewhile
from math import ceil
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum
from django.utils import timezone

from comprehension.apps import KIND
from comprehension.models.insights import DayTally
from lms import registry, training
from lms.models import Course, Job, ModelVersion, Predictor
from lms.queries import prepared

# Both are measured from the newest version, so a rollback stands until there is more to learn.
_GROWTH = 0.25
_FEWEST_NEW_ROUNDS = 100
# After a run, by how many in a row have failed.
_PAUSES = [timedelta(minutes=minutes) for minutes in (10, 10, 60, 6 * 60, 24 * 60)]


class NextRun(NamedTuple):
    rounds: int  # That have yet to be played.
    not_before: datetime | None  # The end of the pause after the last run, if it is still to come.


def learn_now(course: Course, by: User) -> Job:
    if wanting := rounds_wanting(course):
        raise ValidationError(f"There is too little play to learn from. Rounds to go: {wanting}.")
    predictor = Predictor.objects.of(course, KIND)
    preset = Predictor.objects.filter(pk=predictor.pk).values_list("live__preset", flat=True)
    return training.retrain(predictor, preset=preset.first(), by=by)


def learn_if_due(course: Course) -> None:
    if not _is_resting(course) and not _new_rounds_wanting(course):
        training.retrain_automatically(Predictor.objects.of(course, KIND))


def catch_up() -> None:
    """For play that came during a pause. A simulation is trained by whoever runs it."""
    for course in Course.objects.filter(archived_at=None).exclude(learners__is_simulated=True):
        if _rounds_played(course):
            learn_if_due(course)


def next_run(course: Course) -> NextRun:
    return NextRun(_new_rounds_wanting(course), _pause_end(_last_runs(course.pk)))


def rounds_wanting(course: Course) -> int:
    """How many more must be played before the model can first learn."""
    from comprehension.training import MIN_SUBMISSIONS

    return max(MIN_SUBMISSIONS - _rounds_played(course), 0)


def _is_resting(course: Course) -> bool:
    runs = _last_runs(course.pk)
    return bool(runs and (runs[0].finished_at is None or _pause_end(runs)))


@prepared
def _last_runs(course: int) -> QuerySet[Job]:
    own = Job.objects.filter(predictor__kind=KIND, predictor__object_id=course)
    return own.filter(kind=registry.TRAIN).only("state", "finished_at")[: len(_PAUSES) - 1]


def _pause_end(runs: list[Job]) -> datetime | None:
    if not runs or runs[0].finished_at is None:
        return None
    failures = len(list(takewhile(lambda run: run.state == Job.State.FAILED, runs)))
    end = runs[0].finished_at + _PAUSES[failures]
    return end if timezone.now() < end else None


def _new_rounds_wanting(course: Course) -> int:
    versions = ModelVersion.objects.filter(predictor__kind=KIND, predictor__object_id=course.pk)
    newest = versions.values_list("metrics", flat=True).first()
    if newest is None:
        return rounds_wanting(course)
    learned = newest.get("submissions", 0)
    due_at = learned + max(_FEWEST_NEW_ROUNDS, ceil(_GROWTH * learned))
    return max(due_at - _rounds_played(course), 0)


def _rounds_played(course: Course) -> int:
    days = DayTally.objects.filter(learner__course=course, learner__is_trial=False)
    return days.aggregate(rounds=Sum("rounds", default=0))["rounds"]
