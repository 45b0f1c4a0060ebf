"""Schemathesis holds the API to its schema. `API_EXAMPLES=200` makes it search for longer."""

import os

import pytest

from tests.helpers import api_for
from tests.servers.api_rows import seed

pytestmark = pytest.mark.servers


def test_every_operation_succeeds_and_none_fails_or_strays_from_the_schema(
    course, assignment, settings
):
    from tests.servers.fuzzing import fuzz

    settings.API_REQUESTS_PER_MINUTE = 0
    api = api_for(course, may_create_courses=True)
    rows = seed(api, course, assignment)
    examples = int(os.environ.get("API_EXAMPLES", "2"))
    faults, statuses = fuzz(api.defaults["HTTP_AUTHORIZATION"], rows, examples)
    assert not faults, "\n\n".join(faults)
    assert {name: seen for name, seen in statuses.items() if min(seen, default=500) >= 300} == {}
