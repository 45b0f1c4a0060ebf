"""Finds every page of the site, and times it on the sample course in LINGAUGE_HOME."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from time import perf_counter
from typing import Any

import django

REPEATS = 7


def routes(patterns: list[Any], inherited: tuple[str, ...] = ()) -> Iterator[tuple[str, tuple]]:
    """The name and parameters of each, apart from the admin's and the API's."""
    for each in patterns:
        parameters = (*inherited, *each.pattern.converters)
        if str(each.pattern).startswith(("admin/", "api/")):
            continue
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, parameters)
        elif each.name:
            yield each.name, parameters


@contextmanager
def as_web_process() -> Iterator[None]:
    from django.urls import reverse

    from lms import registry
    from lms.serving.collector import settle_collector

    reverse("home")
    registry.call(registry.Hook.WARM_UP)  # As the web server does before it listens.
    settle_collector()
    yield
    if "torch" in sys.modules:
        raise RuntimeError("A request has loaded an encoder.")


def time_pages() -> dict[str, tuple[float, float, int]]:
    """By page: the first and the median milliseconds, and the number of queries."""
    from django.contrib.auth.models import User
    from django.db import connection, transaction
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import get_resolver, reverse

    from comprehension.models import Hit, Sentence
    from essays.models import Essay
    from lms.models import Course
    from lms.people.invitations import invite_class

    course = Course.objects.get()
    hit = Hit.objects.filter(learner=course.learners.earliest("pk")).earliest("pk")
    essay, group = Essay.objects.earliest("pk"), course.groups.earliest("pk")
    teacher, pupil = (User.objects.get_or_create(username=name)[0] for name in ("teacher", "pupil"))
    course.instructors.add(teacher)
    course.learners.filter(pk=hit.learner_id).update(user=pupil)
    known = {
        "slug": course.slug,
        "learner_id": hit.learner.external_id,
        "hit_id": hit.pk,
        "text_id": hit.sentence.text_id,
        "sentence_id": Sentence.objects.earliest("pk").pk,
        "essay_id": essay.pk,
        "assignment_slug": essay.assignment.slug,
        "group_id": group.pk,
        "token": invite_class(course, None, days=1, places=1).token,
        "extension": "xlsx",
        "letter": "A",
    }

    def visit(client: Client, url: str) -> tuple[int, float, int]:
        """Rolled back, so that each visit starts a HIT or mixes a page afresh."""
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            started = perf_counter()
            reply = client.get(url, follow=url.endswith("/play/"))
            taken = 1000 * (perf_counter() - started)
            transaction.set_rollback(True)
        if reply.status_code >= 500:
            raise RuntimeError(f"{url} answered {reply.status_code}.")
        return reply.status_code, taken, len(queries)

    found = {}
    for user in (teacher, pupil):
        client = Client(headers={"host": "localhost"})
        client.force_login(user)
        for name, parameters in routes(get_resolver().url_patterns):
            if not set(parameters) <= known.keys():  # Such as a preview, which needs an upload.
                continue
            url = reverse(name, kwargs={key: known[key] for key in parameters})
            for query in ("", f"?group={group.pk}") if user == teacher else ("",):
                status, first, _ = visit(client, url + query)
                if status == 200:
                    _, times, counts = zip(
                        *(visit(client, url + query) for _ in range(REPEATS)), strict=True
                    )
                    label = f"{user}: {name}{', one group' if query else ''}"
                    found[label] = first, median(times), counts[-1]
    return found


if __name__ == "__main__":
    django.setup()
    with as_web_process():
        print(json.dumps(time_pages()))
