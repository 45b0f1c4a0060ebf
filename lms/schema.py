"""Brings the database up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from lms.logs import describe

_ADVISORY_LOCK = int.from_bytes(b"lingauge")


def migrate() -> None:
    # Two commands on a new home would otherwise both create the file and its tables.
    with FileLock(settings.LINGAUGE_HOME / "migrate.lock"):
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise CommandError(f"The database cannot be reached. {describe(error)}") from error
        if not is_migrated():
            with _other_hosts_waiting():
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def is_migrated() -> bool:
    """Also if a later release has gone further, as it has while hosts are upgraded in turn."""
    return newest_migrations() <= MigrationRecorder(connection).applied_migrations().keys()


@cache
def newest_migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())


@contextmanager
def _other_hosts_waiting() -> Iterator[None]:
    """They then find nothing left to do. The lock goes with the connection if we are killed."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
