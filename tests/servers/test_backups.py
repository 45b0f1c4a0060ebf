"""The data that earlier releases wrote, restored, backed up and moved to PostgreSQL."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.releases import RELEASES, unpacked
from tests.servers.site import Installation, wait_for

pytestmark = pytest.mark.servers


def contents(path):
    """Every row, by table. PostgreSQL orders and spaces JSON in its own way."""

    def plain(value):
        return json.loads(value) if isinstance(value, str) and value[:2] in ('{"', '["') else value

    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        names = "SELECT name FROM sqlite_master WHERE type = 'table'"
        tables = {name for (name,) in database.execute(names)}
        return {
            table: [
                {name: plain(value) for name, value in dict(row).items()}
                for row in database.execute(f"SELECT * FROM {table} ORDER BY rowid")
            ]
            for table in tables - {"sqlite_sequence", "django_migrations"}
        }


def succeeds(site, *arguments):
    result = site.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_a_releases_data_opens_whole_and_moves_to_postgresql(release, tmp_path, postgres_url):
    old, upgraded, moved = unpacked(release, tmp_path), tmp_path / "first", tmp_path / "second"
    embedded = Installation(tmp_path / "embedded")
    succeeds(embedded, "restore", old)
    succeeds(embedded, "backup", upgraded)
    before, after = contents(old), contents(upgraded)
    for table, rows in before.items():
        kept = zip(rows, after[table], strict=not table.startswith(("auth_perm", "django_")))
        assert all(row.items() <= now.items() for row, now in kept), table

    large = Installation(tmp_path / "large", DATABASE_URL=postgres_url)
    succeeds(large, "restore", upgraded)
    succeeds(large, "backup", moved)
    assert contents(moved) == after
    assert moved.stat().st_mode & 0o077 == 0

    key = succeeds(large, "create_api_key", "LMS", "--course=demo")
    with large.serving("serve"):
        predictions = large.api(key, "courses/demo/learners/sim-001/predictions/")
        assert (predictions["model_version"], len(predictions["results"])) == (1, 10)
        large.api(key, "courses/demo/learners/", {"id": "new"})
        text = large.api(key, "courses/demo/essays/1/")["text"]
        essay = {"assignment": "memorable-journey", "learner": "new", "text": text[:-40]}
        path = f"courses/demo/essays/{large.api(key, 'courses/demo/essays/', essay)['id']}/"
        wait_for(lambda: not large.api(key, path)["pending"], seconds=90)
        assert large.api(key, path)["model_version"] == 1
