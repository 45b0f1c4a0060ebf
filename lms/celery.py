"""The Celery app: `celery --app lms.celery worker`."""

import logging
import sqlite3
from contextlib import closing
from typing import Any

from celery import Celery, signals
from django.conf import settings
from kombu import Queue

from lms.cli import use_settings
from lms.registry import QUEUES

use_settings()
_EMBEDDED = "sqla+sqlite:///"

app = Celery("lingauge", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    task_queues=[Queue(name, routing_key=name) for name in QUEUES],
    task_default_queue=QUEUES[-1],
    task_ignore_result=True,
    # A request must not wait on a broker that is down. The sweep sends the job again.
    task_publish_retry=False,
    broker_connection_timeout=2,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
if settings.CELERY_BROKER_URL.startswith(_EMBEDDED):
    from kombu.transport.sqlalchemy import Transport

    # As a transport option it would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.25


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
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        run_job.apply_async([job_id], queue=queue, connection=connection)


def tidy_embedded_broker() -> None:
    """Create its tables, which workers would race to do, and drop what has been delivered."""
    if not settings.CELERY_BROKER_URL.startswith(_EMBEDDED):
        return
    with app.connection_for_write() as connection:
        for queue in app.conf.task_queues:
            queue(connection.default_channel).declare()
    path = settings.CELERY_BROKER_URL.removeprefix(_EMBEDDED)
    with closing(sqlite3.connect(path, timeout=30)) as database, database:
        database.execute("DELETE FROM kombu_message WHERE NOT visible")
