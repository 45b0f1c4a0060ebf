"""Times every page, the admin's too, and the costliest buttons, on a small and a large course.

Run `python -m benchmarks.pages`. The learners are simulated. Requests go through Django's test
client and are rolled back, so the times leave out the network, the web server and the commit.
"""

from benchmarks.courses import LEARNERS, SIZES, site_with, timings_by

TIMERS = ("page_timing", "admin_timing", "action_timing")


def run() -> None:
    found = {}
    for size in SIZES:
        with site_with(size):
            found[size] = [timings_by(f"benchmarks.{timer}") for timer in TIMERS]
    for small, large in zip(*found.values(), strict=True):
        print(f"\n{'':<56} {'30 learners':>19} {f'{LEARNERS:,} learners':>21}")
        for label, (first, usual, queries) in sorted(large.items(), key=lambda row: -row[1][1]):
            before = "{1:>4.0f} ms {2:>3} queries".format(*small[label]) if label in small else ""
            print(
                f"{label:<56} {before:>19} "
                f"{usual:>5.0f} ms {queries:>4} queries, {first:>5.0f} ms at first"
            )


if __name__ == "__main__":
    run()
