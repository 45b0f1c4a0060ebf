"""Looks at the database and the broker, without ever waiting long for either."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from django.db import connection

from lms import schema
from lms.health import workers
from lms.logs import describe

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 2.0
FRESH_SECONDS = 1.0  # Anyone may ask, and so must not be able to cause much work.
_ABANDONED_AFTER_SECONDS = 30


class Check:
    """Runs in a thread, which all who ask meanwhile share. Changes go to the log."""

    def __init__(self, subject: str, look: Callable[[], str]) -> None:
        self._subject, self._look = subject, look
        self._lock = threading.Lock()
        self._outcome: Future[str] = Future()
        self._due = self._deadline = -float("inf")
        self._last_told = ""

    def start(self) -> None:
        with self._lock:
            if (now := time.monotonic()) >= self._due:
                self._due, self._deadline = now + _ABANDONED_AFTER_SECONDS, now + PATIENCE_SECONDS
                self._outcome = Future()
                threading.Thread(target=self._run, args=[self._outcome], daemon=True).start()

    def trouble(self) -> str:
        """Empty if all is well. Call `start` first."""
        outcome = self._outcome
        done, _ = wait([outcome], max(self._deadline - time.monotonic(), 0))
        trouble = outcome.result() if done else f"{self._subject} does not answer."
        if trouble != self._last_told:
            self._last_told = trouble
            logger.warning("%s", trouble or f"{self._subject} is in order again.")
        return trouble

    def _run(self, outcome: Future[str]) -> None:
        try:
            trouble = self._look()
        except Exception as error:  # Each driver has errors of its own.
            trouble = f"{self._subject} cannot be reached. {describe(error)}"
        finally:
            connection.close()
        self._due = time.monotonic() + FRESH_SECONDS
        outcome.set_result(trouble)


def _look_at_database() -> str:
    return "" if schema.is_migrated() else "The database has not been migrated to this release."


def _look_at_broker() -> str:
    from lms.celery import app

    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    return ""


database = Check("The database", _look_at_database)
broker = Check("The broker", _look_at_broker)
workforce = Check("The list of workers", lambda: " ".join(workers.troubles()))


def warm_up() -> None:
    """On a busy host the imports could outlast the patience, and raise a false alarm."""
    from lms.celery import app

    app.connection_for_write().get_transport_cls()
    schema.newest_migrations()


def troubles_for_staff() -> list[str]:
    broker.start()
    found = workers.troubles()
    if trouble := broker.trouble():
        found.append(f"Jobs wait, but learners can still play and hand in. {trouble}")
    return found
