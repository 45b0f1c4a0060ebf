import os
import subprocess
import sys

from django.conf import settings
from django.core.management import get_commands

from lms.cli import COMMANDS

# Each takes from a twentieth of a second to several seconds to import.
HEAVY = {
    *("bs4", "celery", "drf_spectacular.openapi", "jwt", "numba", "pdfminer", "redis", "requests"),
    *("rest_framework.views", "scipy", "sklearn", "spacy", "sqlalchemy", "torch", "transformers"),
    *("unfold.admin", "wordfreq"),
}


def test_the_overview_names_every_command_without_loading_django():
    line = [sys.executable, "-X", "importtime", settings.BASE_DIR / "manage.py", "--help"]
    result = subprocess.run(line, capture_output=True, text=True, check=True)
    listed = {row.split()[0] for row in result.stdout.splitlines() if row.startswith("  ")}
    apps = ("lms", "comprehension", "essays", "sample")
    assert listed == {name for name, app in get_commands().items() if app.startswith(apps)}
    assert "django" not in result.stderr


def loaded_by_help_of(commands):
    script = (
        "import sys, django; django.setup()\n"
        "from django.core.management import get_commands, load_command_class\n"
        "for name in sys.argv[1:]:\n"
        "    load_command_class(get_commands()[name], name).create_parser('lingauge', name)\n"
        "print(*sys.modules)"
    )
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "lms.settings"}
    line = [sys.executable, "-c", script, *commands]
    return set(subprocess.check_output(line, cwd=settings.BASE_DIR, env=env, text=True).split())


def test_no_command_waits_for_a_heavy_library_before_it_explains_itself():
    loaded = loaded_by_help_of(name for section in COMMANDS.values() for name in section)
    assert "essays.management.commands.rank_essays" in loaded
    assert not loaded & HEAVY


def test_commands_that_run_no_model_start_without_numpy():
    names = ["serve", "createsuperuser", "backup", "restore", "create_course", "create_api_key"]
    assert "numpy" not in loaded_by_help_of(names)
