"""Finds every GET in the API's schema, and times it on the sample course in LINGAUGE_HOME."""

import json
import re
from collections.abc import Iterator
from datetime import timedelta
from statistics import median, quantiles
from time import perf_counter
from typing import Any
from urllib.parse import urlencode

import django
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.page_timing import as_web_process

REPEATS = 60
NEW_LEARNERS = 1_000
COURSE = "/api/v1/courses/demo/"


class Caller:
    def __init__(self) -> None:
        from lms.models import ApiKey, Course

        key = ApiKey(name="Benchmark")
        headers = {"host": "localhost", "authorization": f"Bearer {key.generate_secret()}"}
        key.save()
        key.courses.set(Course.objects.all())
        self._client = Client(headers=headers)

    def timed(self, method: str, url: str, body: object = None) -> tuple[Any, float]:
        """The reply, and its milliseconds."""
        data, started = "" if body is None else json.dumps(body), perf_counter()
        reply = self._client.generic(method, url, data, "application/json")
        taken = 1000 * (perf_counter() - started)
        if reply.status_code >= 300:
            raise RuntimeError(f"{method} {url} answered {reply.status_code}: {reply.text[:300]}")
        return reply, taken

    def counted(self, method: str, url: str, body: object = None) -> tuple[float, int]:
        """The milliseconds, and the number of queries."""
        with CaptureQueriesContext(connection) as queries:
            return self.timed(method, url, body)[1], len(queries)

    def rows(self, url: str) -> list[dict[str, Any]]:
        return self.timed("GET", url)[0].json()["results"]


def fill_the_lists(api: Caller) -> None:
    """Add what the sample course has little or none of, so that no list is timed empty."""
    later = {"due_at": (timezone.now() + timedelta(days=365)).isoformat()}
    assignments = [f"{COURSE}assignments/{a['slug']}/" for a in api.rows(f"{COURSE}assignments/")]
    for assignment in assignments:
        api.timed("POST", f"{assignment}release/", {"all": True})
    for learner in api.rows(f"{COURSE}learners/"):
        api.timed("PUT", f"{assignments[0]}extensions/{learner['id']}/", later)
    for group in api.rows(f"{COURSE}groups/"):
        api.timed("PUT", f"{assignments[0]}group-dates/{group['id']}/", later)


def address(api: Caller, path: str) -> str:
    """Each parameter comes from the first row of a list.

    That is the list that the path has led to or, for one such as `text_id`, the course's own.
    """
    while blank := re.search(r"{(\w+)}", path):
        start, kind = path[: blank.start()], blank[1].removesuffix("_id")
        listing = start if kind == blank[1] else f"{COURSE}{kind}s/"
        row = next(iter(api.rows(listing)), {})
        names = [name for name in ("slug", blank[1], "id", "number") if name in row]
        if not names:
            raise RuntimeError(f"There is no URL to try for {path}: {listing} names nothing.")
        path = f"{start}{row[names[0]]}{path[blank.end() :]}"
    return path


def reads(api: Caller) -> Iterator[tuple[str, str]]:
    """A label and a URL for each GET, and again for each of its costliest filters."""
    filters = {
        "group": api.rows(f"{COURSE}groups/")[0]["id"],
        "learner": api.rows(f"{COURSE}learners/")[-1]["id"],
        # A poll that finds nothing new cannot stop at a full page.
        "updated_since": timezone.now().isoformat(),
    }
    schema = json.loads(api.timed("GET", "/api/v1/schema/?format=json")[0].content)
    for path, operations in schema["paths"].items():
        if "get" not in operations:
            continue
        label = path.removeprefix("/api/v1/").removeprefix("courses/{slug}/") or "courses/{slug}/"
        yield label, (url := address(api, path))
        for parameter in operations["get"].get("parameters", ()):
            if parameter.get("in") == "query" and (name := parameter["name"]) in filters:
                yield f"{label}?{name}", f"{url}?{urlencode({name: filters[name]})}"


def time_reads(api: Caller) -> dict[str, tuple[float, float, int]]:
    """By call: the median and the 95th percentile in milliseconds, and the number of queries."""
    found = {}
    for label, url in list(reads(api)):
        times = [api.timed("GET", url)[1] for _ in range(REPEATS)]
        found[label] = median(times), quantiles(times, n=20)[-1], api.counted("GET", url)[1]
    return found


def time_enrolments(api: Caller) -> dict[str, tuple[float, int]]:
    groups = [group["name"] for group in api.rows(f"{COURSE}groups/")]
    learners = [
        {
            "id": f"new-{number}",
            "name": f"New learner {number}",
            "email": f"new-{number}@example.org",
            "groups": [groups[number % len(groups)]],
        }
        for number in range(NEW_LEARNERS)
    ]
    return {
        label: api.counted("POST", f"{COURSE}enrolments/", {"learners": learners})
        for label in (f"Enrolling {NEW_LEARNERS:,} new learners", "Sending the same list again")
    }


if __name__ == "__main__":
    django.setup()
    with as_web_process():
        caller = Caller()
        fill_the_lists(caller)
        print(json.dumps({"reads": time_reads(caller), "enrolments": time_enrolments(caller)}))
