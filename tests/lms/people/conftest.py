import pytest

from tests.helpers import signed_in


@pytest.fixture
def teacher(instructor):
    """The instructor's browser."""
    return signed_in(instructor)


@pytest.fixture
def group(course):
    return course.groups.create(name="Monday")


@pytest.fixture
def listed(course):
    """A learner from a class list, who has no account."""
    return course.learners.create(external_id="l2", name="Learner Two", email="two@example.org")
