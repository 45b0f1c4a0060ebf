import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError

from lms.models import Course
from tests.helpers import command
from tests.releases import RELEASES, unpacked


@pytest.fixture
def backup(tmp_path):
    return unpacked(RELEASES[-1], tmp_path)


def test_neither_a_site_nor_a_file_is_replaced_unasked(course, backup):
    for direction in ("restore", "backup"):
        with pytest.raises(CommandError, match="pass --replace"):
            command(direction, backup)


def test_an_empty_site_does_not_replace_a_backup(db, backup):
    with pytest.raises(CommandError, match="no course and no user"):
        command("backup", backup, "--replace")


def from_a_later_release(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (9999, 'lms', '9999_later', '')")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:1_000_000]), "is damaged"),
        (lambda path: path.write_text("id,text\n" * 100), "not a backup"),
        (lambda path: path.write_text(""), "not a backup"),
        (lambda path: path.unlink(), "No such file"),
        (from_a_later_release, "a later release"),
    ],
)
def test_a_bad_file_changes_nothing(course, backup, spoil, cause):
    spoil(backup)
    with pytest.raises(CommandError, match=cause):
        command("restore", backup, "--replace")
    assert Course.objects.get() == course
