"""The Celery app: `celery --app lms.celery worker`."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from celery import Celery, signals
from django.conf import settings
from kombu import Connection, Queue

from lms.cli import use_settings
from lms.registry import QUEUES

use_settings()
_EMBEDDED = "sqla+sqlite:///"
_TIMEOUT = 2  # Seconds.
_SECONDS_OF_REST = 1
_failed_at = -float("inf")

app = Celery("lingauge", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    task_queues=[Queue(name, routing_key=name) for name in QUEUES],
    task_default_queue=QUEUES[-1],
    task_ignore_result=True,
    # Nothing must wait on a broker that is down. The sweep sends the job again.
    task_publish_retry=False,
    broker_connection_timeout=_TIMEOUT,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # Moot, but it warns if unset.
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
if settings.CELERY_BROKER_URL.startswith(_EMBEDDED):
    from lms.serving import embedded_broker

    embedded_broker.configure(app, _TIMEOUT)
elif settings.CELERY_BROKER_URL.startswith(("redis", "sentinel")):
    app.conf.broker_transport_options = {
        "socket_timeout": _TIMEOUT,
        "socket_connect_timeout": _TIMEOUT,
    }


@signals.worker_ready.connect
def _report_for_work(sender: Any, **details: Any) -> None:
    from lms.health.workers import keep_reporting

    logging.getLogger("lms").setLevel(logging.INFO)  # A command has a progress bar instead.
    keep_reporting(sender.hostname, list(app.amqp.queues.consume_from))


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from lms import jobs

    jobs.run(job_id)


def send(job_id: int, queue: str) -> None:
    with _broker() as connection:
        run_job.apply_async([job_id], queue=queue, connection=connection)


def waiting_in(queue: str) -> int:
    """How many messages no worker has taken yet."""
    with _broker() as connection:
        return app.amqp.queues[queue](connection.default_channel).queue_declare().message_count


@contextmanager
def _broker() -> Iterator[Connection]:
    """After a failure it refuses for a moment, or a hundred jobs would each wait for a timeout."""
    global _failed_at
    if time.monotonic() - _failed_at < _SECONDS_OF_REST:
        raise ConnectionError("It failed a moment ago.")
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            yield connection
    except Exception:
        _failed_at = time.monotonic()
        raise


def mend_embedded_broker() -> None:
    if settings.CELERY_BROKER_URL.startswith(_EMBEDDED):
        embedded_broker.mend(app, Path(settings.CELERY_BROKER_URL.removeprefix(_EMBEDDED)))
