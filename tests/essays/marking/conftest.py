import pytest

from tests.helpers import signed_in


@pytest.fixture
def teacher(instructor):
    return signed_in(instructor)


@pytest.fixture
def group(course):
    return course.groups.create(name="9a")
