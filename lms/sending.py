"""Tells the workers of jobs. A message that does not get through is sent again by the sweep."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from lms import registry
from lms.models import Job

logger = logging.getLogger(__name__)

PATIENCE = timedelta(seconds=5)  # Until then, a message may still be on its way.
NO_BROKER = "The broker cannot be reached. This starts by itself once it is back."

_courier: ThreadPoolExecutor | None = None


def never_wait() -> None:
    """For web processes. A broker that has gone silent must not hold up a learner."""
    global _courier
    _courier = ThreadPoolExecutor(1, "courier")  # Its thread starts on first use, after any fork.


def announce(job: Job) -> None:
    if _courier:
        _courier.submit(_try_to_send, job)
    else:
        _try_to_send(job)


def resend(waiting: Iterable[Job], messages_in: Callable[[str], int]) -> None:
    """Only to a queue with fewer messages than jobs, so that none pile up behind a long job."""
    by_queue, overdue_at = defaultdict(list), timezone.now() - PATIENCE
    for job in waiting:
        by_queue[registry.JOBS[job.kind].queue].append(job)
    for queue, jobs in by_queue.items():
        if not (overdue := [job for job in jobs if job.sent_at < overdue_at]):
            continue
        sent, hindrance = [], ""
        try:
            for job in overdue if messages_in(queue) < len(jobs) else []:
                _send(job)
                sent.append(job)
        except Exception:  # Each broker has errors of its own.
            hindrance = NO_BROKER
        if sent:
            _rows(sent).update(sent_at=timezone.now())
        if news := [job for job in overdue if (job.stage == NO_BROKER) != bool(hindrance)]:
            _rows(news).filter(state=Job.State.QUEUED).update(stage=hindrance)


def _rows(jobs: list[Job]) -> QuerySet[Job]:
    return Job.objects.filter(pk__in=[job.pk for job in jobs])


def _try_to_send(job: Job) -> None:
    try:
        _send(job)
    except Exception as error:
        logger.warning("%s waits, because the broker cannot be reached: %s", job, error)


def _send(job: Job) -> None:
    from lms.celery import send

    send(job.pk, registry.JOBS[job.kind].queue)
