"""Deep links that Open edX's own code asks for, checks and launches."""

from datetime import UTC, datetime

import pytest
from django.test import Client

from tests.lms.lti.linking.teacher import reply_form
from tests.servers.open_edx import COURSE, open_edx  # noqa: F401

pytestmark = pytest.mark.servers


@pytest.fixture
def edx(open_edx, course):  # noqa: F811
    open_edx.platform.deployments.get().contexts.create(external_id=COURSE, course=course)
    return open_edx


def stored_by_open_edx(edx, **answer):
    from lti_consumer.lti_1p3.extensions.rest_framework.constants import (
        LTI_DL_CONTENT_TYPE_SERIALIZER_MAP as SERIALIZERS,
    )

    client, consumer = Client(), edx.consumer()
    picker = edx.launch(client, "teacher", "staff", consumer=consumer, deep_linking=True).url
    form = reply_form(client.post(picker, answer, headers={"Host": "localhost"}))
    assert form["action"] == f"{edx.url}/deep-links"
    items = consumer.check_and_decode_deep_linking_token(form.input["value"])
    checked = [SERIALIZERS[item["type"]](data=item) for item in items]
    assert [each.errors for each in checked if not each.is_valid()] == []
    return [each.validated_data for each in checked]


def test_open_edx_accepts_the_reply_and_launches_it_in_a_rerun_too(edx, assignment, course):
    due = datetime(2031, 3, 20, 9, tzinfo=UTC)
    course.assignments.update(is_written_here=True, due_at=due)
    [game] = stored_by_open_edx(edx, chosen="game-0")
    [essay] = stored_by_open_edx(edx, chosen=f"essay-{assignment.pk}")
    assert "lineItem" not in game
    assert (essay["lineItem"]["scoreMaximum"], essay["submission"]["endDateTime"]) == (20, due)
    assert (
        edx.launch(Client(), "ana", custom=essay["custom"]).url == "/courses/german/write/journey/"
    )

    rerun = edx.launch(Client(), "ben", custom=essay["custom"], course=f"{COURSE}b", block="b")
    assert rerun.url == "/courses/german-1/write/journey/"


def test_a_component_gets_one_activity_and_cancelling_does_not_erase_it(edx, assignment, course):
    course.assignments.update(is_written_here=True)
    client = Client()
    picker = edx.launch(client, "teacher", "staff", deep_linking=True).url
    both = {"chosen": ["game-0", f"essay-{assignment.pk}"]}
    assert "Choose at most 1" in client.post(picker, both).text
    cancelled = client.post(picker, {"cancel": ""})
    assert (reply_form(cancelled), "Nothing was changed" in cancelled.text) == (None, True)
