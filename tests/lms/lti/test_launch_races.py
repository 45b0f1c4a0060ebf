"""Launches that arrive together, each with a connection of its own."""

import pytest
from django.test import Client

from lms.lti.models.launches import Context, Person
from lms.models import Learner
from tests.lms.lti.browsing import log_in, signed
from tests.lms.people.test_races import together

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_broker(monkeypatch):
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)


def statuses(browsers, forms):
    return sorted(together(lambda n: browsers[n].post("/lti/launch/", forms[n]).status_code))


def test_a_newcomer_in_four_frames_of_two_new_courses_is_one_person(lms, platform):
    browsers = [Client() for _ in range(4)]
    forms = [signed(lms, log_in(each, lms), context=f"c{n % 2}") for n, each in enumerate(browsers)]
    assert statuses(browsers, forms) == [302] * 4
    assert [model.objects.count() for model in (Person, Context, Learner)] == [1, 2, 2]


def test_a_launch_sent_four_times_at_once_works_once(client, lms, context):
    form, browsers = signed(lms, log_in(client, lms)), [Client() for _ in range(4)]
    for each in browsers:
        each.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    assert statuses(browsers, [form] * 4) == [302, 403, 403, 403]
