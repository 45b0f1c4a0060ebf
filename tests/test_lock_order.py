"""Work is about to commit when a merge, an erasure or a new term begins.

PostgreSQL checks foreign keys at the commit, and so only then asks for the rows they name.
"""

import time
from threading import Event

import pytest
from django.db import connection, transaction

from comprehension import play
from essays.marking.choosing import release_chosen
from essays.marking.marks import set_mark
from essays.models import Essay, GradebookEntry, Release
from lms.cohorts import Cohort
from lms.models.acts import Act
from lms.people.merging import merge
from lms.personal_data.erasure import erase
from lms.terms import start_new_term
from tests.lms.people.test_races import together

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def essay(assignment, learner):
    return assignment.essays.create(learner=learner, text="Hello.")


def overlapping(first, second):
    """The second starts once the first has done everything but commit."""
    is_done, deadline = Event(), time.monotonic() + 60

    def act(number):
        if number:
            assert is_done.wait(30)
            second()
            return
        with transaction.atomic():
            first()
            is_done.set()
            while connection.vendor == "postgresql" and not is_waited_for():
                assert time.monotonic() < deadline
                time.sleep(0.01)

    together(act, times=2)


def is_waited_for():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks "
            "WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return bool(cursor.fetchone())


@pytest.mark.parametrize("order", [list, reversed])
def test_a_mark_that_meets_a_merge_is_logged_for_the_one_who_stays(course, essay, order):
    kept = course.learners.create(external_id="kept")
    overlapping(*order([lambda: set_mark(essay, 14, None), lambda: merge(kept, essay.learner)]))
    assert kept.essays.get().mark.value == 14
    assert Act.objects.get().learner == kept


def test_an_erasure_waits_for_a_mark_and_blanks_it_in_the_log(essay):
    overlapping(lambda: set_mark(essay, 14, None), lambda: erase(essay.learner, None))
    assert not Essay.objects.exists()
    assert Act.objects.get(kind=Act.Kind.MARK).marks == ""


def test_a_new_term_waits_for_a_release_and_archives_it(course, essay):
    set_mark(essay, 14, None)
    overlapping(
        lambda: release_chosen(Cohort(course), essay.assignment, None, None, []),
        lambda: start_new_term(course),
    )
    assert Release.objects.get().essay.assignment.course.archived_at
    assert GradebookEntry.objects.get().assignment.course.archived_at


def test_a_new_term_waits_for_a_round_and_archives_it(course, learner, sentence):
    hit = play.start_hit(learner, sentence)
    guesses = dict.fromkeys(hit.macaronic().boxes, "milk")
    overlapping(lambda: play.submit(hit, 1, guesses), lambda: start_new_term(course))
    assert hit.submissions.get(hit__sentence__text__course__archived_at__isnull=False).round == 1
