"""The `lingauge` command."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path

# Listed here so that the overview need not wait for Django and the engines to load.
COMMANDS = {
    "Running a site": {
        "demo": "Build and train the sample course, then serve it",
        "serve": "Run the web server and the workers",
        "createsuperuser": "Create an account for staff",
        "backup": "Write everything that the site holds to one file",
        "restore": "Put a backup into this site",
    },
    "Courses": {
        "create_course": "Create an empty course",
        "create_api_key": "Create an API key and print it",
        "import_texts": "Add a table of sentences to a course",
        "simulate_learners": "Enrol simulated learners and have them play",
        "train": "Retrain a model in the foreground",
    },
    "Files, with no site": {
        "align_texts": "Link the words of sentences to their translations",
        "predict_guesses": "Learn from one table of guesses and predict another",
        "evaluate_guesses": "Print the comprehension paper's tables",
        "rank_essays": "Rank and score a table of essays",
        "evaluate_essays": "Print the essay paper's table",
    },
}


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lms.settings")


def overview(program: str) -> str:
    sections = (
        "\n".join([f"{title}:", *(f"  {name:<19}{does}" for name, does in commands.items())])
        for title, commands in COMMANDS.items()
    )
    closing = f"“{program} COMMAND --help” explains one. “{program} help” adds Django's own."
    return "\n\n".join([f"usage: {program} COMMAND [options]", *sections, closing])


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Tables go out as they must come in.
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(overview(Path(sys.argv[0]).name))
        return
    # Most of what a command makes lives until it ends. Looking through that for garbage, all the
    # while and again at exit, would take a quarter of its start.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

    from django.core.management import execute_from_command_line

    use_settings()
    # A closed terminal or a `kill` then cleans up as Ctrl-C does. Under nohup it stays ignored.
    for number in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(130)
