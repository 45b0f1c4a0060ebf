"""Times every GET of the API on a course of 1,000 learners, and the enrolment of 1,000 more.

Run `python -m benchmarks.api`. The learners are simulated. Calls go through Django's test client,
so the times include the key's check and the JSON, and leave out the network and the web server.
"""

import argparse

import django
from django.core.management import call_command

from benchmarks.pages import LEARNERS, SUBMISSIONS, train, train_and_time
from benchmarks.site import own_site

SLOWEST_CALL_MS, SLOWEST_ENROLMENT_MS = 100, 3_000


def run(learners: int, submissions: int) -> None:
    from benchmarks.large_course import grow
    from sample.course import sample_course

    call_command("migrate", verbosity=0)
    course, _ = sample_course(lambda *_: None)
    train()  # So that the copies come with their analyses.
    grow(course, learners, submissions)
    report(train_and_time("benchmarks.api_timing"))


def report(timings: dict[str, dict[str, list[float]]]) -> None:
    print(f"{'GET':<72} {'median':>9} {'p95':>9} queries")
    for call, (usual, slow, queries) in sorted(timings["reads"].items(), key=lambda r: -r[1][1]):
        verdict = _verdict(slow, SLOWEST_CALL_MS)
        print(f"{call:<72} {usual:>6.1f} ms {slow:>6.1f} ms {queries:>7}{verdict}")
    for call, (taken, queries) in timings["enrolments"].items():
        print(f"{call}: {taken:,.0f} ms, {queries} queries{_verdict(taken, SLOWEST_ENROLMENT_MS)}")


def _verdict(taken: float, most: int) -> str:
    return f"  over {most:,} ms" if taken > most else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=LEARNERS)
    parser.add_argument("--submissions", type=int, default=SUBMISSIONS)
    size = parser.parse_args()
    with own_site():
        django.setup()
        run(size.learners, size.submissions)
