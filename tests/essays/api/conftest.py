import pytest


@pytest.fixture
def group(course):
    return course.groups.create(name="9a")
