import stat

from django.conf import settings

from lms import settings as defaults
from lms.home import stored_secret_key
from tests.helpers import command


def test_debug_is_off_and_only_loopback_is_answered():
    assert defaults.DEBUG is False
    assert {"localhost", "127.0.0.1", "[::1]"} >= set(defaults.ALLOWED_HOSTS)


def test_the_secret_is_made_once_for_each_home_and_kept_private(tmp_path):
    assert stored_secret_key(tmp_path) == stored_secret_key(tmp_path) != settings.SECRET_KEY
    for path in (tmp_path / "secret_key", settings.LINGAUGE_HOME / "broker.sqlite3"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_the_migrations_match_the_models(db):
    assert "No changes" in command("makemigrations", "--check", "--dry-run")
