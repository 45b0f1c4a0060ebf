"""Retrains the models that learned from an erased learner, then deletes the versions that did.

The doomed versions are the only record of what is left to do, so any attempt can take over.
"""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lms import jobs, registry, sending, training
from lms.models import Course, Job, Predictor
from lms.models.erasures import DoomedVersion
from lms.personal_data.registration import ERASE_JOB
from lms.personal_data.traces import empty_write_ahead_log

# The job starts once no erasure has come for this long, so that a series costs one retraining.
QUIET = timedelta(seconds=5)


def request(course: Course, predictors: Iterable[Predictor]) -> Job:
    job = jobs.enqueue(ERASE_JOB, course, send=False)
    job.arguments = {"models": sorted({*_model_ids(job), *(each.pk for each in predictors)})}
    job.sent_at = timezone.now() - sending.PATIENCE + QUIET  # The sweep then sends it.
    job.save(update_fields=["arguments", "sent_at"])
    return job


def forget(job: Job, report: jobs.Report) -> Callable[[], None]:
    predictors = Predictor.objects.filter(pk__in=_model_ids(job)).order_by("pk")
    for done, predictor in enumerate(predictors):
        _forget_in(predictor, partial(report, "Retraining", done / len(predictors)))
    empty_write_ahead_log()

    def store() -> None:
        outcomes = [_outcome(predictor, job) for predictor in predictors.all()]
        Job.objects.filter(pk=job.pk).update(result={"models": outcomes})

    return store


def resume() -> None:
    """Queues what a failed job, or one that went with its course, left undone."""
    waiting = set(DoomedVersion.objects.values_list("version__predictor", flat=True))
    if not waiting:
        return
    for job in Job.objects.filter(kind=ERASE_JOB, state__in=Job.ACTIVE):
        waiting -= set(_model_ids(job))
    for predictor in Predictor.objects.filter(pk__in=waiting):
        jobs.enqueue_unless_failing(ERASE_JOB, predictor)


def _model_ids(job: Job) -> list[int]:
    return [job.predictor_id] if job.predictor_id else job.arguments.get("models", [])


def _forget_in(predictor: Predictor, report: Callable[[], None]) -> None:
    # Scoring too, so that classmates have their new scores before the old ones go.
    kinds = [name for name, kind in registry.JOBS.items() if kind.completes_training]
    work = predictor.jobs.filter(kind__in=[registry.TRAIN, *kinds])
    while not _delete_or_retrain(predictor.pk):
        jobs.finish(work, lambda _: report(), is_fatal=lambda _: False)


@transaction.atomic
def _delete_or_retrain(predictor_id: int) -> bool:
    """True once the doomed versions are gone. The live one first has a chance to be replaced."""
    predictor = Predictor.objects.select_for_update(no_key=True).filter(pk=predictor_id).first()
    if predictor is None:
        return True
    if doom := DoomedVersion.objects.filter(version=predictor.live_id or 0).first():
        runs = _runs(predictor)
        if runs.filter(state__in=Job.ACTIVE).exists():
            return False
        if not runs.filter(started_at__gte=doom.created_at).exists():
            training.retrain_automatically(predictor)
            return False
    training.delete_versions(predictor, predictor.versions.filter(doom__isnull=False))
    return True


def _runs(predictor: Predictor) -> QuerySet[Job]:
    return predictor.jobs.filter(kind=registry.TRAIN)


def _outcome(predictor: Predictor, job: Job) -> dict[str, Any]:
    run = _runs(predictor).filter(finished_at__gte=job.created_at).first()
    return {
        "model": str(predictor),
        "live_version": predictor.live.number if predictor.live else None,
        "not_retrained_because": run.error if run else "",
    }
