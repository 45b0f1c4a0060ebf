import pytest

from tests.lms.imports.teacher import preview_of

URL = "/courses/german/essays/assignments/journey/files/"


@pytest.fixture
def ana(course):
    return course.learners.create(external_id="s1", name="Ana López", email="ana@example.org")


@pytest.fixture
def ben(course):
    return course.learners.create(external_id="s2", name="Ben Okafor", email="ben@example.org")


@pytest.fixture
def upload(instructor, assignment):
    return lambda kind, content: preview_of(instructor, URL, kind, content)


@pytest.fixture
def labelled(assignment):
    scale = assignment.scale
    scale.labels = ["A2", "B1", "B2", "C1"]
    scale.clean()
    scale.save()
