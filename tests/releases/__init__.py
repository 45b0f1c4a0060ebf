"""A backup of each release's demo, which every later release must open.

The texts are model-written and the class is simulated. Passwords and most cached readings are gone.
"""

import lzma
from pathlib import Path

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from lms.schema import migrate

RELEASES = sorted(Path(__file__).parent.glob("*.sqlite3.xz"))


def unpacked(release, folder):
    path = folder / release.stem
    path.write_bytes(lzma.decompress(release.read_bytes()))
    return path


def upgrade_from(migrations, fill):
    """For a release that left no backup. `fill` gets its models, and its answer is returned."""
    executor = MigrationExecutor(connection)
    executor.migrate(migrations)
    try:
        return fill(executor.loader.project_state(migrations).apps)
    finally:
        migrate()
