import pytest

from tests.essays.writing.pages import Tab
from tests.helpers import signed_in


@pytest.fixture
def assignment(assignment):
    assignment.is_written_here, assignment.prompt = True, "Describe a journey."
    assignment.save()
    return assignment


@pytest.fixture
def teacher(instructor):
    return signed_in(instructor)


@pytest.fixture
def tab(assignment, learner):
    return Tab(signed_in(learner.user))
