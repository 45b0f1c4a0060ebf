"""Launches that Open edX's own code makes and signs."""

import pytest

from lms.lti.models.launches import Context, FailedLaunch
from lms.models import Learner
from tests.lms.lti.browsing import frame
from tests.servers.open_edx import COURSE, open_edx  # noqa: F401

pytestmark = pytest.mark.servers

SUBJECT = "5f0c1f0e-7a0b-4c59-9d55-0d6a1b7c9e21"


@pytest.fixture
def edx(open_edx):  # noqa: F811
    return open_edx


def test_a_student_is_enrolled_under_a_pseudonym_with_no_roster(edx):
    page = edx.launch(frame(), SUBJECT, follow=True)
    learner = Learner.objects.get()
    assert (page.status_code, page.wsgi_request.user) == (200, learner.user)
    assert (learner.external_id, learner.name[:8]) == (SUBJECT, "Learner ")
    assert learner.course.lti_context.external_id == COURSE


@pytest.mark.parametrize(
    ("role", "teaches"),
    [
        ("instructor", True),
        ("staff", True),
        ("global_staff", True),
        ("student", False),
        ("Community TA", False),  # A student who moderates the forum.
        ("Administrator", False),  # Of the forum.
    ],
)
def test_only_the_course_team_teaches(client, edx, role, teaches):
    assert edx.launch(client, SUBJECT, role, name="Ada Example").status_code == 302
    course = Context.objects.get().course
    assert (course.instructors.exists(), course.learners.exists()) == (teaches, not teaches)


def test_its_services_are_noted(client, edx):
    consumer = edx.consumer()
    consumer.enable_ags(f"{edx.url}/lineitems", allow_programmatic_grade_interaction=True)
    consumer.enable_nrps(f"{edx.url}/memberships")
    edx.launch(client, SUBJECT, "staff", consumer=consumer)
    context = Context.objects.get()
    assert context.line_items_url == f"{edx.url}/lineitems"
    assert context.roster_url == f"{edx.url}/memberships"
    assert "https://purl.imsglobal.org/spec/lti-ags/scope/score" in context.grade_scopes


def test_its_token_lasts_an_hour_but_works_once(client, edx):
    form = edx.signed(client, SUBJECT)
    assert [client.post("/lti/launch/", form).status_code for _ in range(2)] == [302, 403]
    assert "used already" in FailedLaunch.objects.get().cause
