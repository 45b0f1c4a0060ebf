"""Times every page on the sample course, and on copies of it with 1,000 learners.

Run `python -m benchmarks.pages`. The learners are simulated.
"""

import json
import subprocess
import sys
from typing import Any

import django
from django.core.management import call_command

from benchmarks.site import own_site

LEARNERS, SUBMISSIONS = 1_000, 100_000


def train() -> None:
    from comprehension.apps import EVALUATE_JOB
    from comprehension.models import Text
    from comprehension.reading import forecasts
    from lms import jobs
    from lms.models import Job

    call_command("train", "comprehension", "--course=demo", stdout=sys.stderr)
    call_command("train", "essays", "--scale=demo", stdout=sys.stderr)
    text = Text.objects.filter(sentences__hits__isnull=False).earliest("sentences__hits")
    forecasts.refresh(text, forecasts.sample_of(text))
    jobs.finish(Job.objects.exclude(kind=EVALUATE_JOB), lambda _: None, lambda _: True)


def train_and_time(timer: str = "benchmarks.page_timing") -> Any:
    """The timer runs in a process of its own, which like a web process has loaded no model."""
    train()
    return json.loads(subprocess.check_output([sys.executable, "-m", timer]))


def run() -> None:
    from benchmarks.large_course import grow
    from sample.course import sample_course

    call_command("migrate", verbosity=0)
    course, _ = sample_course(lambda *_: None)
    small = train_and_time()
    grow(course, LEARNERS, SUBMISSIONS)
    large = train_and_time()
    print(f"{'':<46} {'30 learners':>16} {f'{LEARNERS:,} learners':>26}")
    for page, (first, usual, queries) in sorted(large.items(), key=lambda row: -row[1][1]):
        _, before, fewer = small[page]
        print(
            f"{page:<46} {before:>4.0f} ms {fewer:>2} queries "
            f"{usual:>4.0f} ms {queries:>2} queries, {first:>4.0f} ms at first"
        )


if __name__ == "__main__":
    with own_site():
        django.setup()
        run()
