"""Has simulated learners play on a real `serve`, with its default settings, while it retrains.

Run `python -m benchmarks.load`. It needs Linux, PostgreSQL, Redis and requirements-dev.txt.
"""

import asyncio
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import django
import psutil
from django.core.management import call_command

from benchmarks.load_players import ARRIVING_SECONDS, SECONDS_A_ROUND, SHARE_RIGHT, Outcome, play
from benchmarks.site import own_site
from tests.servers.services import running_postgres, running_redis
from tests.servers.site import Installation

LEARNERS = {"embedded": 60, "postgresql": 300}
MOST_SECONDS_AT_P95, MOST_BYTES = 0.2, 4e9
_SECONDS_BETWEEN_WEIGHINGS = 1  # Each walks the page tables of every process.


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=LEARNERS, help="one of the two set-ups")
    parser.add_argument("--learners", type=int, help="in place of 60 and 300")
    parser.add_argument("--seconds", type=int, default=40, help="how long to measure each")
    parser.add_argument("--past", type=int, default=60, help="rounds that each has played before")
    parser.add_argument("--right", type=float, default=SHARE_RIGHT, help="the share of guesses")
    parser.add_argument("--api", action="store_true", help="play by the API, and not the pages")
    parser.add_argument("--backup", type=Path, help="of the trained demo, to save building it")
    parser.add_argument("--no-memory", action="store_true", help="load only the game's models")
    options, are_met = parser.parse_args(), []
    with TemporaryDirectory() as folder:
        built = Path(folder, "demo.sqlite3")
        for set_up in [options.only] if options.only else LEARNERS:
            # Django can be set up only once in a process.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                are_met.append(process.submit(run, set_up, options, built).result())
            options.backup = options.backup or built
    sys.exit(not all(are_met))


def run(set_up: str, options: Namespace, built: Path) -> bool:
    """Prints the figures, and says whether every target is met."""
    learners = options.learners or LEARNERS[set_up]
    is_weighed = set_up == "embedded" and not options.no_memory
    with ExitStack() as stack:
        home = stack.enter_context(own_site())
        os.environ.pop("WEB_CONCURRENCY", None)
        if set_up == "postgresql":
            os.environ["DATABASE_URL"] = stack.enter_context(running_postgres()).new_database()
            os.environ["CELERY_BROKER_URL"] = stack.enter_context(running_redis()).url
        django.setup()
        from benchmarks import load_site as site

        if options.backup:
            call_command("restore", options.backup, stdout=sys.stderr)
        installation = Installation(home)
        serve = psutil.Process(stack.enter_context(installation.serving("serve")).pid)
        weights = stack.enter_context(_weighing(serve)) if is_weighed else []
        course = site.prepared_course(learners, options.past, load_every_model=is_weighed)
        if not (options.backup or options.only):
            call_command("backup", built, stdout=sys.stderr)
        players = site.players_in(course, learners, installation.port, by_api=options.api)
        guesser, before = site.guesser_for(course, options.right), site.rounds_counted()

        print(
            f"\n{set_up}: {learners} simulated learners with {before[0]:,} past rounds each submit "
            f"every {SECONDS_A_ROUND} s by the {'API' if options.api else 'pages'}, for "
            f"{options.seconds} s after {ARRIVING_SECONDS} s of arriving. "
            f"Load average before: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores."
        )
        with site.always_training(course), _cores_used(serve) as cores:
            outcome = asyncio.run(play(players, guesser, options.seconds))
        share, stored = site.training_between(outcome.began, outcome.began + options.seconds)
        rows, tallied = (
            now - then for now, then in zip(site.rounds_counted(), before, strict=True)
        )
        is_exact = site.tallies_match_a_recount(course)
        errors = outcome.errors + site.failed_jobs()
        for line in (home / "log").read_text().removeprefix(installation.banner).splitlines():
            if " INFO " not in line:
                print(line, file=sys.stderr)

    p95 = _print_waits(outcome)
    print(f"  Errors: {len(errors)}", *(f"{n} × {e}" for e, n in Counter(errors).most_common(5)))
    print(
        f"  Submissions: {outcome.acknowledged:,} acknowledged, {rows:,} stored, {tallied:,} "
        f"tallied. A recount {'changes nothing' if is_exact else 'DIFFERS'}."
    )
    print(f"  Training ran for {share:.0%} of the time, and stored {stored} versions.")
    print("  Cores used:", ", ".join(f"{name} {used:.2f}" for name, used in cores.most_common()))
    if weights:
        _print_memory("at most", *max(weights, key=lambda weight: weight[0].total()))
        _print_memory("at the end", *weights[-1])
    targets = {
        "p95": p95 <= MOST_SECONDS_AT_P95,
        "no error": not errors,
        "all counted": is_exact and outcome.acknowledged == rows == tallied,
        "training throughout": share > 0.95,
        "memory": all(pss.total() <= MOST_BYTES for pss, _ in weights),
    }
    missed = [name for name, is_met in targets.items() if not is_met]
    print(f"  MISSED: {', '.join(missed)}." if missed else "  Every target is met.", flush=True)
    return not missed


def _print_waits(outcome: Outcome) -> float:
    """Returns the submissions' p95."""
    print(f"  {'ms from when due':<18}{'count':>7}{'p50':>7}{'p95':>7}{'p99':>7}{'max':>7}")
    for kind in ("submission", "next sentence", "arriving"):
        if waits := outcome.waits[kind]:
            figures = (f"{1e3 * _quantile(waits, share):>7.0f}" for share in (0.5, 0.95, 0.99, 1))
            print(f"  {kind:<18}{len(waits):>7}{''.join(figures)}")
    return _quantile(outcome.waits["submission"] or [float("inf")], 0.95)


def _print_memory(when: str, pss: Counter[str], rss: int) -> None:
    parts = ", ".join(f"{name} {size / 1e9:.2f}" for name, size in pss.most_common())
    print(f"  Memory {when}: {pss.total() / 1e9:.2f} GB PSS ({parts}); {rss / 1e9:.2f} GB RSS.")


def _role(process: psutil.Process) -> str:
    line = process.cmdline()
    return "web" if "web" in line else f"{line[-1]} worker" if "worker" in line else "serve"


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[ceil(share * len(values)) - 1]


@contextmanager
def _weighing(serve: psutil.Process) -> Iterator[list[tuple[Counter[str], int]]]:
    """Sums of PSS, which divides a shared page among its users, and of RSS, which repeats it."""
    weights, stop = [], Event()

    def weigh() -> None:
        while not stop.wait(_SECONDS_BETWEEN_WEIGHINGS):
            with suppress(psutil.NoSuchProcess):
                pss, rss = Counter(), 0
                for process in serve, *serve.children(recursive=True):
                    sizes = process.memory_full_info()
                    pss[_role(process)] += sizes.pss
                    rss += sizes.rss
                weights.append((pss, rss))

    Thread(target=weigh, daemon=True).start()
    try:
        yield weights
    finally:
        stop.set()


@contextmanager
def _cores_used(serve: psutil.Process) -> Iterator[Counter[str]]:
    """On average. The rest is the database, the broker and whatever else runs on the host."""

    def seconds() -> Counter[str]:
        used = Counter({"benchmark": time.process_time()})
        for process in serve.children(recursive=True):
            used[_role(process)] += sum(process.cpu_times()[:2])
        host = psutil.cpu_times()
        used["the rest"] = host.user + host.nice + host.system + host.softirq - used.total()
        return used

    cores, before, began = Counter(), seconds(), time.monotonic()
    yield cores
    lasted = time.monotonic() - began
    cores.update({name: (used - before[name]) / lasted for name, used in seconds().items()})


if __name__ == "__main__":
    main()
