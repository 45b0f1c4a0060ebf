import pytest
from django.utils import timezone

from tests.lms.lti.connecting import connect, link_course
from tests.lms.lti.grades.school import Clock, School


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", clock.now)
    return clock


@pytest.fixture
def open_school(new_lms, assignment, clock, monkeypatch):
    monkeypatch.setattr("lms.celery.send", lambda *_: None)  # Tests run the jobs themselves.

    def open_with(flavour, assignment=assignment):
        lms = new_lms(flavour)
        context = link_course(lms, connect(lms, product=flavour), assignment.course)
        return School(lms, context, assignment, clock)

    return open_with


@pytest.fixture
def moodle(open_school):
    return open_school("moodle")


@pytest.fixture
def canvas(open_school):
    return open_school("canvas")


@pytest.fixture(params=["moodle", "canvas"])
def school(request, open_school):
    return open_school(request.param)
