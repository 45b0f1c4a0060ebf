"""Queues, runs and recovers jobs. Messages may be lost or doubled; the job row decides."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from lms import registry
from lms.logs import describe, without_secrets
from lms.models import Course, Job, Predictor
from lms.processes import has_died, this_process
from lms.reconnecting import OUTAGES, await_database, drop_dead_connection
from lms.sending import announce, resend

logger = logging.getLogger(__name__)

HEARTBEAT = timedelta(seconds=5)
STALE_AFTER = timedelta(seconds=45)
MAX_ATTEMPTS = 3
RETRY_AFTER = timedelta(minutes=10)
_SECONDS_BETWEEN_REPORTS = 0.5
_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_FOR_DATABASE = 60
_WORK = ("kind", "predictor_id", "course_id", "part")  # What twins have in common.


class Undone(NamedTuple):
    """What a job could not do. It fails with this cause, but what it stored is kept."""

    cause: str


# Takes what is being done, and the share of the whole job that is done.
Report = Callable[[str, float], None]
# Computes outside any transaction, and returns the function that stores the outcome.
Work = Callable[[Job, Report], Callable[[], Undone | None]]

_held: list[QuerySet[Job]] = []


class _Superseded(Exception):
    """The job was taken over or deleted while this attempt ran."""


def enqueue(
    kind: str,
    owner: Predictor | Course,
    *,
    part: int = 0,
    by: User | None = None,
    send: bool = True,
    **arguments: Any,
) -> Job:
    """Queue a job, unless its twin is already waiting. Pass `send=False` to run it yourself."""
    with transaction.atomic():
        # The lock stops a worker claiming the twin before the caller's own changes are visible.
        job, created = Job.objects.select_for_update().get_or_create(
            kind=kind,
            predictor=owner if isinstance(owner, Predictor) else None,
            course=owner if isinstance(owner, Course) else None,
            part=part,
            state=Job.State.QUEUED,
            defaults={"arguments": arguments, "created_by": by},
        )
        if created and send:
            transaction.on_commit(partial(announce, job))
    return job


def enqueue_unless_failing(kind: str, owner: Predictor | Course, part: int = 0) -> Job | None:
    """For work that any request may ask for. A lasting fault must not fail a job for each one."""
    recently = timezone.now() - RETRY_AFTER
    failed = Q(state=Job.State.FAILED, finished_at__gt=recently)
    if owner.jobs.filter(failed, kind=kind, part=part).exists():
        return None
    return enqueue(kind, owner, part=part)


def newest_job(course: Course, kind: str, part: int = 0) -> Job | None:
    own = Q(predictor__in=course.predictors.all()) | Q(course=course)
    return Job.objects.filter(own, kind=kind, part=part).first()


def run(job_id: int, watch: Report | None = None) -> bool:
    """Run the job. False if it is finished, or someone else is running it."""
    job = _claim(job_id)
    if job is None:
        return False
    mine = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
    try:
        work: Work = import_string(registry.JOBS[job.kind].function)
        with _heartbeat(mine), _few_collections():
            store = work(job, _reporter(mine, watch))
            await_database(_SECONDS_FOR_DATABASE)  # It may have restarted since the last query.
        with transaction.atomic():
            if not mine.update(state=Job.State.SUCCEEDED, progress=1, finished_at=timezone.now()):
                raise _Superseded
            if isinstance(outcome := store(), Undone):
                _fail(Job.objects.filter(pk=job.pk), outcome.cause)
            else:
                _queue_next(job)
                transaction.on_commit(partial(_log_end, job, logging.INFO, "succeeded"))
    except _Superseded:
        logger.warning("%s was taken over or deleted. This attempt is discarded.", job)
    except ValidationError as refusal:
        _fail(mine, " ".join(refusal.messages))
    except OSError as error:  # A missing file or a failed download: the message says it all.
        _fail(mine, without_secrets(str(error)))
    except OUTAGES as error:
        logger.warning("%s lost the database in attempt %d: %s", job, job.attempt, describe(error))
        await_database(_SECONDS_FOR_DATABASE)  # If this gives up, the heartbeat's silence tells.
        if job.attempt < MAX_ATTEMPTS:
            _abandon(mine)
        else:
            _fail(mine, f"The database failed it, in its last attempt. {describe(error)}")
    except KeyboardInterrupt:
        _fail(mine, "It was interrupted.")
        raise
    except Exception as error:
        logger.exception("%s met an error.", job)
        _fail(mine, describe(error))
    # Its twin could not be claimed while this one ran.
    for twin in twins_of(job).filter(state=Job.State.QUEUED):
        announce(twin)
    return True


def finish(
    wanted: QuerySet[Job], progress: Callable[[float], None], is_fatal: Callable[[Job], bool]
) -> list[Job]:
    """Run those of the jobs that no worker takes, wait for the rest, and return any that failed.

    Raises at the first failure that `is_fatal`.
    """
    failed: list[Job] = []
    seen: set[int] = set()
    while active := list(wanted.filter(state__in=Job.ACTIVE).values_list("pk", flat=True)):
        seen.update(active)
        progress(1 - len(active) / len(seen))
        if not any(run(job_id) for job_id in sorted(active)):
            _notice_crashes()  # There may be no site running to sweep.
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        failed = list(wanted.filter(pk__in=seen, state=Job.State.FAILED))
        if fatal := next(filter(is_fatal, failed), None):
            raise ValidationError(fatal.error)
    return failed


def twins_of(job: Job) -> QuerySet[Job]:
    """The jobs that do the same work. Only one of them runs at a time."""
    return Job.objects.filter(**{name: getattr(job, name) for name in _WORK})


def release() -> None:
    """Give up this process's job as it exits, so that nobody waits for its heartbeat to stop."""
    for mine in list(_held):
        _abandon(mine)


def sweep(messages_in: Callable[[str], int] = lambda queue: 0) -> None:
    """Send again the jobs whose message or worker was lost. Any host may do this at any time."""
    _notice_crashes()
    blocked = set(Job.objects.filter(~abandoned(), state=Job.State.RUNNING).values_list(*_WORK))
    waiting = Job.objects.filter(_claimable(), kind__in=registry.JOBS).only(
        *_WORK, "sent_at", "stage"
    )
    resend(
        [job for job in waiting.order_by("pk") if attrgetter(*_WORK)(job) not in blocked],
        messages_in,
    )


def abandoned() -> Q:
    return Q(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - STALE_AFTER)


def _abandon(jobs: QuerySet[Job]) -> None:
    long_ago = timezone.now() - 2 * STALE_AFTER
    jobs.update(heartbeat_at=long_ago, sent_at=long_ago, worker="")


def _notice_crashes() -> None:
    running = Job.objects.filter(state=Job.State.RUNNING)
    for worker in filter(has_died, set(running.values_list("worker", flat=True))):
        _abandon(running.filter(worker=worker))
    _fail(
        Job.objects.filter(abandoned(), attempt__gte=MAX_ATTEMPTS),
        f"Its worker stopped {MAX_ATTEMPTS} times before finishing. It may be short of memory.",
    )


def _claimable() -> Q:
    return Q(state=Job.State.QUEUED) | (abandoned() & Q(attempt__lt=MAX_ATTEMPTS))


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(_claimable(), pk=job_id).update(
                state=Job.State.RUNNING,
                attempt=F("attempt") + 1,
                stage="",
                progress=0,
                worker=this_process(),
                started_at=now,
                heartbeat_at=now,
            )
            return Job.objects.get(pk=job_id) if claimed else None
    except IntegrityError:  # Its twin is running.
        return None


def _fail(jobs: QuerySet[Job], cause: str) -> None:
    outcome = {"state": Job.State.FAILED, "error": cause, "finished_at": timezone.now()}
    for job in jobs.all():
        with transaction.atomic():
            if jobs.filter(pk=job.pk).update(**outcome):
                _queue_next(job)
                # Not the cause, which may quote a row of a teacher's file.
                _log_end(job, logging.WARNING, "failed, as the admin explains,")


def _log_end(job: Job, level: int, outcome: str) -> None:
    now = timezone.now()
    seconds = (now - (job.started_at or now)).total_seconds()
    logger.log(level, "%s %s after %.1f s, in attempt %d.", job, outcome, seconds, job.attempt)


def _queue_next(job: Job) -> None:
    if (kind := registry.JOBS.get(job.kind)) and kind.then:
        enqueue(kind.then, job.owner)


def _reporter(mine: QuerySet[Job], watch: Report | None) -> Report:
    last_stage, last_time = "", 0.0

    def report(stage: str, progress: float) -> None:
        nonlocal last_stage, last_time
        if watch:
            watch(stage, progress)
        if stage != last_stage or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_stage, last_time = stage, time.monotonic()
            try:
                if not mine.update(stage=stage, progress=progress):
                    raise _Superseded
            except OUTAGES:  # A lost report is no reason to throw the work away.
                drop_dead_connection()

    return report


@contextmanager
def _few_collections() -> Iterator[None]:
    """A job builds millions of small objects, and looking for cycles among them costs a sixth."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def _heartbeat(mine: QuerySet[Job]) -> Iterator[None]:
    """Beat from a thread, so that a long step with no progress is not taken for a crash."""
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(HEARTBEAT.total_seconds()):
            with suppress(Error):  # The next beat may get through.
                mine.update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    _held.append(mine)
    try:
        yield
    finally:
        _held.remove(mine)
        stop.set()
