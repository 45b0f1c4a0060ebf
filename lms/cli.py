"""The `lingauge` command."""

import os


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lms.settings")


def main() -> None:
    from django.core.management import execute_from_command_line

    use_settings()
    execute_from_command_line()
