"""Times the buttons that change the most, on the course in LINGAUGE_HOME. Each is rolled back."""

import json
from collections.abc import Iterator
from typing import Any

import django
from django.test import Client
from django.urls import reverse

from benchmarks.page_timing import Timing, as_web_process, client_of, visit

Action = tuple[str, str, dict[str, Any]]  # A label, a URL and its form.


def teachers_actions(course: Any) -> Iterator[Action]:
    from django.db.models import Count

    from essays.marking.outcomes import outcomes

    slug = course.slug
    played = course.texts.annotate(plays=Count("sentences__hits")).latest("plays")
    longest = course.texts.annotate(length=Count("sentences")).latest("length")
    longest.is_published = False
    longest.save()
    change = reverse("text-change", args=[slug, longest.pk])
    yield "Publish the longest text", change, {"do": "publish anyway"}
    yield "Withdraw a text", reverse("text-change", args=[slug, played.pk]), {"do": "withdraw"}

    assignment = course.assignments.earliest("pk")
    offers = outcomes(assignment.essays.all(), assignment.scale)
    release = {
        "release": " ".join(each.token for each in offers if each.given),
        "accept": " ".join(each.token for each in offers if each.estimate),
    }
    yield "Release every learner's mark", reverse("release", args=[slug, assignment.slug]), release

    kept = course.learners.create(external_id="twin", name="Twin", is_simulated=True)
    duplicate = course.learners.earliest("pk")
    merge = reverse("learner-merge", args=[slug, kept.external_id])
    yield "Merge two learners", f"{merge}?with={duplicate.external_id}", {"merge": "yes"}
    yield "Start a new term", reverse("new-term", args=[slug]), {"name": "Old", "term": course.pk}


def staff_actions(course: Any) -> Iterator[Action]:
    rows = {
        "Erase a learner": course.learners.earliest("pk"),
        "Delete an assignment": course.assignments.earliest("pk"),
        "Delete the course": course,
    }
    for label, row in rows.items():
        page = f"admin:{row._meta.app_label}_{row._meta.model_name}_delete"
        yield label, reverse(page, args=[row.pk]), {"post": "yes"}


def time_action(client: Client, url: str, form: dict[str, Any]) -> Timing:
    status, timing = visit(client, url, form)
    if status != 302:
        raise RuntimeError(f"{url} answered {status}.")
    return timing


def time_actions() -> dict[str, Timing]:
    from django.contrib.auth.models import User

    from lms.models import Course

    course, user = Course.objects.get(), User.objects.create_superuser("timing the buttons")
    course.instructors.add(user)
    client = client_of(user)
    return {
        label: time_action(client, url, form)
        for actions in (teachers_actions, staff_actions)
        for label, url, form in actions(course)
    }


if __name__ == "__main__":
    django.setup()
    with as_web_process():
        print(json.dumps(time_actions()))
