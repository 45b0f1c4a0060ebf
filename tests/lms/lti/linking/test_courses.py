"""An LMS's course is known by its deployment and its context ID."""

import pytest
from django.test import Client

from lms.lti.models.launches import Context
from lms.models import Course
from tests.helpers import signed_in
from tests.lms.lti.browsing import launch
from tests.lms.lti.connecting import connect
from tests.lms.lti.linking.teacher import course_of, open_picker, path_of

ANSWERS = {"title": "German 1", "language": "de", "time_zone": "Europe/Berlin"}


def test_a_course_is_keyed_on_deployment_and_context(lms, new_lms, platform):
    other = new_lms(client_id="other-school")
    connect(other)
    for title in ("German 1", "Renamed"):
        launch(Client(), lms, title=title)
    launch(Client(), lms, context="context-2")
    launch(Client(), other)
    lms.deployment_id = platform.deployments.create(external_id="deployment-2").external_id
    launch(Client(), lms)
    slugs = Course.objects.order_by("pk").values_list("slug", flat=True)
    assert list(slugs) == ["german-1", "german-1-2", "german-1-3", "german-1-4"]


def test_the_first_teacher_is_asked_what_no_launch_tells(client, lms, platform):
    asked = launch(client, lms, "teacher-1", "Instructor").url
    assert "Choose a language" in client.get(asked).text
    assert "required" in client.post(asked, ANSWERS | {"language": ""}).text
    assert path_of(client.post(asked, ANSWERS, follow=True)) == "/courses/german-1/"
    course = course_of("context-1")
    assert (course.language, course.time_zone) == ("de", "Europe/Berlin")

    client.post(asked, ANSWERS | {"language": "fr"})  # From a co-teacher's older page.
    assert course_of("context-1").language == "de"
    assert "set-up" not in launch(client, lms, "teacher-1", "Instructor").url


def test_setting_up_leads_on_to_the_picker_and_never_off_the_site(client, lms, platform):
    asked = open_picker(client, lms)
    assert "/lms/pickers/" in client.post(asked, ANSWERS).url
    astray = asked.partition("?")[0] + "?next=//elsewhere.example/"
    assert client.get(astray).url == "/courses/german-1/"


def test_a_learner_who_comes_first_is_enrolled_and_asked_to_wait(client, lms, platform):
    waiting = launch(client, lms, name="Lena Example").url
    assert "has not set this course up yet" in client.get(waiting).text
    teacher = Client()
    teacher.post(launch(teacher, lms, "teacher-1", "Instructor").url, ANSWERS)
    assert course_of("context-1").learners.get().name == "Lena Example"
    assert client.get(waiting).url == "/"


@pytest.mark.parametrize("title", ["", "日本語", "x" * 500, "<b>!</b>"])
def test_any_title_makes_a_valid_course(client, lms, platform, title):
    assert (
        launch(client, lms, "teacher-1", "Instructor", title=title, follow=True).status_code == 200
    )
    Course.objects.get().full_clean()


def tie(staff, course):
    context = Context.objects.get(external_id="context-1")
    return signed_in(staff).post(f"/admin/lti/context/{context.pk}/change/", {"course": course.pk})


def test_staff_tie_a_context_to_a_course_that_was_in_use(client, lms, platform, staff, learner):
    course = learner.course
    launch(client, lms, "teacher-1", "Instructor")
    launch(Client(), lms, "early-bird")
    assert tie(staff, course).status_code == 302
    assert list(Course.objects.all()) == [course]
    assert client.get("/courses/german/").status_code == 200
    assert launch(Client(), lms, "early-bird").url == "/"
    assert course.learners.count() == 2


def test_staff_can_tie_ahead_of_the_first_launch(client, lms, deployment, staff, course):
    fields = {"deployment": deployment.pk, "external_id": "context-1", "course": course.pk}
    assert signed_in(staff).post("/admin/lti/context/add/", fields).status_code == 302
    assert launch(client, lms, "teacher-1", "Instructor").url.startswith("/courses/german/")


def test_a_context_does_not_leave_its_activities(context, staff, assignment, other_course):
    assert "which has texts or assignments" in tie(staff, other_course).text
    assert course_of("context-1") == assignment.course
