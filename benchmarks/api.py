"""Times every GET of the API on a course of 1,000 learners, and the enrolment of 1,000 more.

Run `python -m benchmarks.api`. The learners are simulated. Calls go through Django's test client,
so the times include the key's check and the JSON, and leave out the network and the web server.
"""

from benchmarks.courses import site_with, timings_by

SLOWEST_CALL_MS, SLOWEST_ENROLMENT_MS = 100, 3_000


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
    with site_with("large"):
        report(timings_by("benchmarks.api_timing"))
