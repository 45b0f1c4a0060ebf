"""Retrains a scale's model as its marks arrive."""

import threading

from django.db import transaction
from django.db.models import Count, Max, Min, Q

from essays.models import Essay, Scale
from essays.models.results import Rollback
from lms import registry, training
from lms.models import Job, Predictor

# From five marks the 80% interval holds about as many marks as it claims to.
FIRST_RUN = 5
LEAST_STEP = 3
LEAST_STEP_AFTER_ROLLBACK = 10
SHARE_NEW = 0.1


class _Unweighed(threading.local):
    """The scales that this thread has marked on since it last asked whether they are due."""

    def __init__(self) -> None:
        self.scales: set[int] = set()


_unweighed = _Unweighed()


def note_mark(scale: Scale) -> None:
    """Marks are weighed after the commit, and once, so an import causes one run at most."""
    _unweighed.scales.add(scale.pk)
    # Not a partial, which has no name for Django to log a failure by.
    transaction.on_commit(lambda: _retrain_if_due(scale), robust=True)


def _retrain_if_due(scale: Scale) -> None:
    if scale.pk not in _unweighed.scales:
        return
    _unweighed.scales.remove(scale.pk)
    predictor = scale.predictor
    # Asked first: a run claimed between the count and the queueing would get a needless twin.
    is_waiting = predictor.jobs.filter(kind=registry.TRAIN, state=Job.State.QUEUED).exists()
    if not is_waiting and not marks_until_run(predictor):
        training.retrain_automatically(predictor)


def marks_until_run(predictor: Predictor) -> int:
    """How many more marks must be given or changed.

    They count from when the last run began, however it ended. So those given during a run lead to
    the next, and a lasting fault fails one run for each step, not one for each mark.
    """
    runs = Job.objects.filter(predictor=predictor, kind=registry.TRAIN)
    since, step = runs.aggregate(last=Max("started_at"))["last"], LEAST_STEP
    rollback = Rollback.objects.filter(scale=predictor.object_id).first()
    if rollback and not (since and since > rollback.made_at):
        since, step = rollback.made_at, LEAST_STEP_AFTER_ROLLBACK
    not_flagged = Q(appraisal__isnull=True) | Q(appraisal__flags=[])
    marked = Essay.objects.in_english().filter(
        not_flagged,
        assignment__scale=predictor.object_id,
        mark__isnull=False,
        learner__is_trial=False,
    )
    marks = marked.aggregate(
        all=Count("pk"),
        new=Count("pk", filter=Q(mark__marked_at__gt=since) if since else None),
        lowest=Min("mark__value"),
        highest=Max("mark__value"),
    )
    return max(
        FIRST_RUN - marks["all"],
        max(step, int(SHARE_NEW * marks["all"])) - marks["new"],
        int(marks["lowest"] == marks["highest"]),  # Equal marks teach nothing.
    )


def note_rollback(scale: Scale) -> None:
    Rollback(scale=scale).save()
