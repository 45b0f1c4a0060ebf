"""Finds every page of the site, and times it on the course in LINGAUGE_HOME."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import django
from django.db import connection, transaction
from django.db.models import Count
from django.test import Client

REPEATS = 5


class Timing(NamedTuple):
    first: float  # Milliseconds.
    usual: float
    queries: int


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


def client_of(user: Any) -> Client:
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


def visit(client: Client, url: str, form: dict[str, Any] | None = None) -> tuple[int, Timing]:
    """Posts the form, if any. Rolled back, so that each visit starts a HIT or a term afresh."""
    queries = count()

    def counted(execute: Any, *query: Any) -> Any:
        next(queries)
        return execute(*query)

    with transaction.atomic(), connection.execute_wrapper(counted):
        started = perf_counter()
        reply = client.post(url, form) if form else client.get(url, follow=url.endswith("/play/"))
        taken = 1000 * (perf_counter() - started)
        transaction.set_rollback(True)
    if reply.status_code >= 500:
        raise RuntimeError(f"{url} answered {reply.status_code}.")
    return reply.status_code, Timing(taken, taken, next(queries))


def time_page(client: Client, url: str, repeats: int = REPEATS) -> Timing | None:
    """None if it is no page for this user."""
    status, opening = visit(client, url)
    if status != 200:
        return None
    later = [visit(client, url)[1] for _ in range(repeats)]
    return Timing(opening.first, median(each.usual for each in later), later[-1].queries)


def time_pages() -> dict[str, Timing]:
    from django.contrib.auth.models import User
    from django.urls import get_resolver, reverse

    from comprehension.models import Hit, Sentence
    from essays.models import Essay
    from lms.lti.models.grades import Column
    from lms.lti.models.links import Link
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
    if column := Column.objects.first():
        known |= {"column_id": column.pk, "link_id": Link.objects.earliest("pk").pk}
    longest = course.texts.annotate(length=Count("sentences")).latest("length")
    longest.is_published = True
    longest.save()

    found = {}
    for user in (teacher, pupil):
        client = client_of(user)
        for name, parameters in routes(get_resolver().url_patterns):
            if not set(parameters) <= known.keys():  # Such as a preview, which needs an upload.
                continue
            values = {key: known[key] for key in parameters}
            urls = {"": reverse(name, kwargs=values)}
            if user == teacher and "slug" in values:
                urls[", one group"] = f"{urls['']}?group={group.pk}"
            if "text_id" in values:
                urls[", longest"] = reverse(name, kwargs=values | {"text_id": longest.pk})
            for variant, url in urls.items():
                found[f"{user}: {name}{variant}"] = time_page(client, url)
    for name in ("api-schema", "api-docs"):
        found[name] = time_page(client, reverse(name), repeats=1)
    return {label: timing for label, timing in found.items() if timing}


if __name__ == "__main__":
    django.setup()
    with as_web_process():
        print(json.dumps(time_pages()))
