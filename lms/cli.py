"""The `lingauge` command."""

import io
import os
import sys


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lms.settings")


def main() -> None:
    from django.core.management import execute_from_command_line

    use_settings()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Tables go out as they must come in.
    execute_from_command_line()
