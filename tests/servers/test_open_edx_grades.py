"""Our line items and scores, through the serializers of Open edX's grade service."""

import pytest

from tests.lms.lti.conftest import new_lms  # noqa: F401
from tests.lms.lti.grades.conftest import clock, open_school  # noqa: F401
from tests.servers.open_edx import BLOCK

pytestmark = pytest.mark.servers


def test_open_edx_accepts_a_line_item_a_score_and_its_withdrawal(open_school):  # noqa: F811
    from lti_consumer.lti_1p3.extensions.rest_framework import serializers

    school = open_school("openedx")
    school.course.assignments.update(title="A long journey. " * 12)
    school.launch(BLOCK)
    school.release(essay := school.essay_by("ana"), 0, "Too short.")
    school.work()
    school.withdraw(essay)
    school.work()
    (column,) = school.lms.gradebook.columns.values()
    item = serializers.LtiAgsLineItemSerializer(data=column.item)
    scores = [serializers.LtiAgsScoreSerializer(data=score) for score in column.scores]
    assert [each.errors for each in (item, *scores) if not each.is_valid()] == []
    # It publishes a score only if the line item is tied to the component.
    assert str(item.validated_data["resource_link_id"]) == BLOCK
    assert [score.validated_data["score_given"] for score in scores] == [0, None]
