"""Lets long work ride out a database that goes away and comes back."""

import time
from contextlib import suppress

from django.db import InterfaceError, OperationalError, connection

# A lost connection, a lock that was never granted, a full disk: none is the work's own fault.
OUTAGES = (OperationalError, InterfaceError)
_SECONDS_BETWEEN_TRIES = 0.5


def drop_dead_connection() -> None:
    """The next query then opens a new one."""
    if connection.connection is not None and not connection.is_usable():
        connection.close()


def await_database(seconds: float) -> None:
    """Returns with a connection that works, or raises once the time is up."""
    deadline = time.monotonic() + seconds
    drop_dead_connection()
    while time.monotonic() < deadline:
        with suppress(*OUTAGES):
            return connection.ensure_connection()
        time.sleep(_SECONDS_BETWEEN_TRIES)
    return connection.ensure_connection()
