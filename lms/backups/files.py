"""Writes a backup, and puts one back."""

import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.utils import ConnectionHandler

from lms.backups.copying import copy_rows
from lms.home import DATABASE_FILE, private_file
from lms.jobs import Report
from lms.models import Course


def back_up(path: Path, report: Report) -> None:
    """The site as it is at one moment. It may go on running."""
    site = connections[DEFAULT_DB_ALIAS]
    with TemporaryDirectory(dir=path.parent, prefix=".lingauge-") as folder:
        copy = private_file(Path(folder) / DATABASE_FILE)
        if site.vendor == "sqlite":
            with site.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(copy)])
        else:
            _migrate(copy)
            with _opened(copy) as target, transaction.atomic(), site.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                copy_rows(site, target, report)
        with copy.open("rb") as written:
            os.fsync(written.fileno())
        copy.replace(path)


def is_in_use() -> bool:
    return Course.objects.exists() or User.objects.exists()


def restore(path: Path, report: Report) -> None:
    """Replaces all that the site holds, or nothing. The file stays as it is."""
    site = connections[DEFAULT_DB_ALIAS]
    with TemporaryDirectory(dir=settings.LINGAUGE_HOME) as folder:
        copy = shutil.copyfile(path, Path(folder) / DATABASE_FILE)
        report("Checking the file", 0)
        if problem := _why_no_backup(copy):
            raise ValidationError(f"{path} {problem}. Nothing was changed.")
        _migrate(copy)
        with _opened(copy) as source:
            if site.vendor == "sqlite":
                site.ensure_connection()
                source.connection.backup(site.connection)
            else:
                with transaction.atomic():
                    copy_rows(source, site, report)


def _why_no_backup(path: Path) -> str:
    try:
        with closing(sqlite3.connect(path)) as database:
            if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                return "is damaged"
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.DatabaseError as error:
        return f"is damaged, or is not a backup of Lingauge ({error})"
    if not any(app == "lms" for app, _ in applied):
        return "is not a backup of Lingauge"
    if applied - MigrationLoader(None).disk_migrations.keys():
        return "was made by a later release, so upgrade first"
    return ""


def _migrate(database: Path) -> None:
    """As a site of its own, since data migrations work on a process's default database."""
    own_site = {"LINGAUGE_HOME": str(database.parent), "DATABASE_URL": ""}
    subprocess.run(
        [sys.executable, "-m", "django", "migrate", "--verbosity=0", "--skip-checks"],
        env=os.environ | own_site | {"DJANGO_SETTINGS_MODULE": "lms.settings"},
        cwd=settings.BASE_DIR,
        check=True,
    )


@contextmanager
def _opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """A scratch copy. Whoever asked for it throws it away if anything fails."""
    options = {"init_command": "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF"}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    with closing(ConnectionHandler({DEFAULT_DB_ALIAS: config})[DEFAULT_DB_ALIAS]) as database:
        database.disable_constraint_checking()  # Tables are copied in no particular order.
        yield database
