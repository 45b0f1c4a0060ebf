"""Kombu's queues in an SQLite file, made to outlive whatever happens to that file."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path
from queue import Empty
from typing import Any

from celery import Celery
from kombu.transport import sqlalchemy as kombu_sql
from sqlalchemy import NullPool
from sqlalchemy.exc import DatabaseError

from lms.home import private_file

logger = logging.getLogger(__name__)


class _Channel(kombu_sql.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except DatabaseError:  # A worker idles until the file is mended or unlocked.
            self.session.close()
            raise Empty from None


def configure(app: Celery, timeout: float) -> None:
    # As transport options these would be passed on to SQLAlchemy, which refuses them.
    kombu_sql.Transport.polling_interval = 0.25
    kombu_sql.Transport.Channel = _Channel
    kombu_sql.Transport.connection_errors = (DatabaseError,)  # type: ignore[assignment]
    app.conf.broker_transport_options = {
        "poolclass": NullPool,  # A kept connection would go on using a file that has been deleted.
        "connect_args": {"timeout": timeout, "check_same_thread": False},
    }


def mend(app: Celery, path: Path) -> None:
    """Drop what has been delivered, and start afresh if the file is new, gone or damaged.

    No job goes with it, since the sweep sends the waiting ones again.
    """
    if _tidy(private_file(path)):
        return
    if path.stat().st_size:
        logger.warning("The embedded broker's file is damaged. A new one takes its place.")
        path.unlink()
        private_file(path)
    with app.connection_for_write() as connection:  # Workers would race to create all this.
        channel = connection.default_channel
        kombu_sql.metadata.create_all(channel.session.bind)
        for queue in app.conf.task_queues:
            queue(channel).queue_declare()


def _tidy(path: Path) -> bool:
    """False if the file is of no use."""
    try:
        with closing(sqlite3.connect(path, timeout=0.1)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
            return bool(database.execute("PRAGMA quick_check").fetchall() == [("ok",)])
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
