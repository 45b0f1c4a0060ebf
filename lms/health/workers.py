"""Which workers are running. The database tells, since the embedded broker cannot."""

import threading
import time
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from lms.models.workers import Worker
from lms.registry import QUEUES

GONE_AFTER = timedelta(minutes=1)
_SECONDS_BETWEEN_REPORTS = 15


def keep_reporting(name: str, queues: Collection[str]) -> None:
    """From a thread, because a job keeps the worker's own busy."""

    def repeat() -> None:
        while True:
            with suppress(Error):  # The next report may get through.
                report(name, queues)
            connection.close()
            time.sleep(_SECONDS_BETWEEN_REPORTS)

    threading.Thread(target=repeat, daemon=True).start()


def report(name: str, queues: Collection[str]) -> None:
    now = timezone.now()
    state = {"queues": sorted(queues), "key_digest": _key_digest(), "seen_at": now}
    Worker.objects.update_or_create(name=name, defaults=state)
    Worker.objects.filter(seen_at__lt=now - GONE_AFTER).delete()


def troubles() -> list[str]:
    running, found = list(_running()), []
    if not running:
        return ["No worker is running, so training, scoring and sending grades all wait."]
    if idle := [queue for queue in QUEUES if all(queue not in each.queues for each in running)]:
        found.append(f"No worker is running for these queues, whose jobs wait: {', '.join(idle)}.")
    if strangers := [each.name for each in running if each.key_digest != _key_digest()]:
        found.append(f"Hosts must share one SECRET_KEY, but {strangers[0]} has another.")
    return found


def _running() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - GONE_AFTER).order_by("name")


def _key_digest() -> str:
    return salted_hmac(__name__, "", algorithm="sha256").hexdigest()[:8]
