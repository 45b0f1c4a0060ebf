"""Gives a large course many texts, assignments and groups, long names, and a link to an LMS."""

from itertools import cycle, islice

from django.db import transaction
from django.utils import timezone

from benchmarks.large_course import copy_essays, copy_of
from comprehension.models import Sentence, Text
from essays.models import Assignment
from lms.lti.launching.identities import people_for
from lms.lti.models.grades import Grade
from lms.lti.models.launches import Context, Membership, Role
from lms.lti.models.platforms import Platform
from lms.models import Course, Learner

TEXTS, SENTENCES_EACH, LONGEST_TEXT = 300, 30, 1_000
ASSIGNMENTS, ESSAYS_EACH = 60, 50
GROUPS = 80
_LONG = "with a name that goes on for as long as a timetable's export makes it"
_LMS = "https://lms.invalid"


@transaction.atomic
def widen(course: Course) -> None:
    learners = list(course.learners.order_by("pk"))
    for learner in learners:
        learner.name = f"{learner.name} {_LONG}"
    Learner.objects.bulk_update(learners, ["name"])
    for number in range(GROUPS):
        group = course.groups.create(name=f"Group {number} {_LONG}")
        group.learners.set(learners[number :: GROUPS // 2])
    _add_texts(course)
    _add_assignments(course, learners)
    _link_to_an_lms(course, learners)


def _add_texts(course: Course) -> None:
    sentences = cycle(Sentence.objects.filter(text__course=course).values())
    for number, length in enumerate([SENTENCES_EACH] * TEXTS + [LONGEST_TEXT]):
        text = Text.objects.create(course=course, title=f"Text {number} {_LONG}")
        Sentence.objects.bulk_create(
            copy_of(Sentence, row, text_id=text.pk, place=place)
            for place, row in enumerate(islice(sentences, length))
        )


def _add_assignments(course: Course, learners: list[Learner]) -> None:
    first = course.assignments.order_by("pk").values()[0]
    essays, writers = list(course.assignments.earliest("pk").essays.values()), cycle(learners)
    for number in range(ASSIGNMENTS):
        copy = copy_of(Assignment, first, slug=f"copy-{number}", title=f"Essay {number} {_LONG}")
        copy.save()
        rows = (row | {"assignment_id": copy.pk} for row in cycle(essays))
        copy_essays(list(zip(islice(writers, ESSAYS_EACH), rows, strict=False)))


def _link_to_an_lms(course: Course, learners: list[Learner]) -> None:
    """Every activity has a full column. No worker runs, so nothing calls the LMS."""
    addresses = dict.fromkeys(("issuer", "authorization_url", "token_url", "key_set_url"), _LMS)
    platform = Platform.objects.create(
        name="Simulated LMS", address=_LMS, approved_at=timezone.now(), **addresses
    )
    deployment = platform.deployments.create(external_id="1")
    context = Context.objects.create(deployment=deployment, course=course, line_items_url=_LMS)
    people = people_for(platform, {each.external_id: each.name for each in learners})
    for learner in learners:
        learner.user = people[learner.external_id].user
    Learner.objects.bulk_update(learners, ["user"])
    Membership.objects.bulk_create(
        Membership(context=context, person=person, role=Role.LEARNER) for person in people.values()
    )
    sent = Grade.State.SENT
    for assignment in course.assignments.order_by("pk"):
        activity = {"kind": "essay", "activity_id": assignment.pk}
        context.links.create(external_id=assignment.slug, title=assignment.title, **activity)
        column = context.columns.create(url=f"{_LMS}/{assignment.slug}", **activity)
        Grade.objects.bulk_create(
            Grade(column=column, learner=each, person=people[each.external_id], state=sent)
            for each in learners
        )
