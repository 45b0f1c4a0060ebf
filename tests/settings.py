import os
import tempfile

# Set before the settings load, so that no test touches real data or a real broker.
_home = tempfile.TemporaryDirectory(prefix="lingauge-tests-")
os.environ["LINGAUGE_HOME"] = _home.name
for _name in (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "LINGAUGE_CORPUS",
    "LINGAUGE_ENCODER",
    "LINGAUGE_ALIGNER",
    "LINGAUGE_TRANSLATOR",
    "LINGAUGE_DEBUG",
    "TIME_ZONE",
    "ALLOWED_HOSTS",
):
    os.environ.pop(_name, None)
if _database := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = _database

from lms.settings import *  # noqa: E402, F403

if not _database:  # The browser tests' server has threads, and each needs its own connection.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home.name}/tests.sqlite3"}  # noqa: F405
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # noqa: F405

POSTS_PER_MINUTE = 0  # The cast has the same IDs in every test, so their counts would add up.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
