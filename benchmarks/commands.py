"""Times every command from start to exit, on a small and a large course or table.

Run `python -m benchmarks.commands`. The learners are simulated. `benchmarks.courses` times
`train` as it builds them, and `demo` is that work and then `serve`.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter, sleep
from urllib.request import urlopen

from benchmarks import command_inputs as inputs
from benchmarks.courses import SIZES, site_with
from benchmarks.site import own_site
from lms.cli import COMMANDS

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
# Sentences, guesses, essays and HITs.
AMOUNTS = {"small": (30, 400, 30, 30), "large": (1_000, 10_000, 150, 200)}


def report(label: str, *arguments: object) -> None:
    started, before = perf_counter(), os.times()
    done = subprocess.run([*MANAGE, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{label}: {done.stderr[-1000:]}")
    taken, after = perf_counter() - started, os.times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    print(f"{label:<52} {taken:>6.2f} s, {cpu:>6.2f} s of CPU", flush=True)


def runs(home: Path, size: str) -> Iterator[tuple[str, list[object]]]:
    """What each is given, and its arguments."""
    sentences, guesses, essays, hits = AMOUNTS[size]
    yield "", ["backup", home / "backup"]
    yield "", ["restore", home / "backup", "--replace"]
    yield "", ["create_course", "new", "--language=de"]
    yield "", ["create_api_key", "Benchmark", "--course=new"]
    table = inputs.sentences(home / "sentences.csv", sentences)
    yield f"{sentences:,} sentences", ["import_texts", table, "--course=new"]
    yield f"{sentences:,} sentences", ["align_texts", table]
    yield f"{hits:,} HITs", ["simulate_learners", "--course=new", f"--hits={hits}"]
    table = inputs.guesses(home / "guesses.csv", guesses)
    yield f"{guesses:,} guesses", ["predict_guesses", table, "--train", table]
    if size == "small":  # On a large table it is a study of minutes, and not a daily command.
        yield f"{guesses:,} guesses", ["evaluate_guesses", table]
    table = inputs.essays(home / "essays.csv", essays)
    yield f"{essays} essays", ["rank_essays", table, "--train", table]
    yield f"{essays} essays, read before", ["rank_essays", table, "--train", table]
    if size == "small":
        yield f"{essays} essays, read before", ["evaluate_essays", table]


def time_serving() -> None:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    started = perf_counter()
    line = [*MANAGE, "serve", "--only=web", f"--port={port}"]  # Workers would call the LMS.
    with subprocess.Popen(line, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as site:
        try:
            while not _answers(f"http://127.0.0.1:{port}/accounts/login/"):
                if site.poll() is not None:
                    raise RuntimeError("`serve` has ended.")
                sleep(0.05)
            print(f"{'serve, until its first page':<52} {perf_counter() - started:>6.2f} s")
        finally:
            site.terminate()


def _answers(url: str) -> bool:
    try:
        with urlopen(url):
            return True
    except OSError:
        return False


def run() -> None:
    with own_site():
        report("--help", "--help")
        for name in (name for section in COMMANDS.values() for name in section):
            report(f"{name} --help", name, "--help")
        report("create_course, with no database yet", "create_course", "new", "--language=de")
    for size in SIZES:
        print(f"\nOn the {size} course")
        with site_with(size) as home:
            time_serving()
            for given, arguments in runs(home, size):
                report(f"{arguments[0]}, {given}".rstrip(", "), *arguments)


if __name__ == "__main__":
    run()
