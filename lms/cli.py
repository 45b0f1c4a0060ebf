"""The `lingauge` command."""

import io
import os
import signal
import sys


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lms.settings")


def main() -> None:
    from django.core.management import execute_from_command_line

    use_settings()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Tables go out as they must come in.
    # A closed terminal or a `kill` then cleans up as Ctrl-C does. Under nohup it stays ignored.
    for number in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(130)
