"""The small and the large course that the site's benchmarks share. Their learners are simulated.

They are built on first use, or by `python -m benchmarks.courses`, and kept as backups in
.benchmarks/. Delete that folder to build them again.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

import django
from django.core.management import call_command

from benchmarks.site import own_site

LEARNERS, SUBMISSIONS = 1_000, 100_000
SIZES = ("small", "large")
_ROOT = Path(__file__).parent.parent
_FOLDER = _ROOT / ".benchmarks"


def backup_of(size: str) -> Path:
    path = _FOLDER / f"{size}.sqlite3"
    if not path.exists():
        subprocess.run([sys.executable, "-m", "benchmarks.courses"], check=True)
    return path


@contextmanager
def site_with(size: str) -> Iterator[Path]:
    backup = backup_of(size)
    with own_site() as home:
        restore = [sys.executable, _ROOT / "manage.py", "restore", backup]
        subprocess.run(restore, check=True, stderr=subprocess.DEVNULL)
        yield home


def timings_by(module: str) -> Any:
    """From a process of its own, which like a web process has loaded no model."""
    return json.loads(subprocess.check_output([sys.executable, "-m", module]))


def _train() -> None:
    from comprehension.apps import EVALUATE_JOB
    from comprehension.models import Text
    from comprehension.reading import forecasts
    from lms import jobs
    from lms.models import Job, Learner

    def finish_jobs() -> None:
        jobs.finish(Job.objects.exclude(kind=EVALUATE_JOB), lambda _: None, lambda _: True)

    with _timed(f"Training both models for {Learner.objects.count():,} learners"):
        call_command("train", "comprehension", "--course=demo", stdout=sys.stderr)
        call_command("train", "essays", "--scale=demo", stdout=sys.stderr)
        finish_jobs()
    text = Text.objects.filter(sentences__hits__isnull=False).earliest("sentences__hits")
    with _timed("A text's forecast for each of them"):
        forecasts.refresh(text, forecasts.sample_of(text))
        finish_jobs()


@contextmanager
def _timed(label: str) -> Iterator[None]:
    started = perf_counter()
    yield
    print(f"{label}: {perf_counter() - started:.1f} s", flush=True)


def _build() -> None:
    from benchmarks.large_course import grow
    from benchmarks.wide_course import widen
    from lms.schema import migrate
    from sample.course import sample_course

    _FOLDER.mkdir(exist_ok=True)
    migrate()
    course, _ = sample_course(lambda *_: None)
    _train()
    call_command("backup", _FOLDER / "small.sqlite3", "--replace")
    grow(course, LEARNERS, SUBMISSIONS)
    _train()
    widen(course)
    call_command("backup", _FOLDER / "large.sqlite3", "--replace")


if __name__ == "__main__":
    with own_site():
        django.setup()
        _build()
