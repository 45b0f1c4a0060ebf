import subprocess
import sys

from django.conf import settings
from django.core.management import get_commands


def test_the_overview_names_every_command_without_loading_django():
    line = [sys.executable, "-X", "importtime", settings.BASE_DIR / "manage.py", "--help"]
    result = subprocess.run(line, capture_output=True, text=True, check=True)
    listed = {row.split()[0] for row in result.stdout.splitlines() if row.startswith("  ")}
    apps = ("lms", "comprehension", "essays", "sample")
    assert listed == {name for name, app in get_commands().items() if app.startswith(apps)}
    assert "django" not in result.stderr
