"""Requests that arrive together, each with a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import connection

from lms.people.invitations import invite_class, invite_personally
from lms.people.joining import join

pytestmark = pytest.mark.django_db(transaction=True)


def together(action, times=4):
    start = Barrier(times)

    def attempt(number):
        start.wait()
        try:
            return action(number)
        except ValidationError:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(attempt, range(times)))


def test_links_admit_no_more_than_they_should(course, listed):
    link = invite_class(course, None, days=1, places=2)
    together(lambda number: join(link, User(username=f"class-{number}"), "Joiner"))
    assert (User.objects.count(), course.learners.count()) == (2, 3)

    assert sum(together(lambda _: invite_personally(course.learners.all(), days=1))) == 1
    personal = listed.invitations.get()
    together(lambda number: join(personal, User(username=f"personal-{number}")))
    assert User.objects.get(username__startswith="personal").enrolments.get() == listed
