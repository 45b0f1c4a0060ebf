"""Moodle's course reset reuses the context, so a teacher starts a new term."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from essays.models import Essay
from lms.lti.launching.members import dismiss_absent
from lms.lti.models.grades import Grade
from lms.models import Course, Learner
from lms.terms import start_new_term
from tests.helpers import api_for, signed_in
from tests.lms.lti.browsing import launch, launched
from tests.lms.lti.grades.conftest import clock, moodle, open_school  # noqa: F401
from tests.lms.lti.grades.school import given
from tests.lms.lti.linking.teacher import follow, path_of, teach


def test_old_links_lead_to_the_new_term(lms, essay_link, text_link, course, sentence):
    follow(lms, essay_link, "repeats-the-year")
    new, archive = start_new_term(course)
    assert path_of(follow(lms, essay_link, "repeats-the-year")) == "/courses/german/write/journey/"
    assert [each.course for each in Learner.objects.order_by("pk")] == [archive, new]
    page = teach(lms, text_link)
    assert path_of(page) == f"/courses/german/texts/{sentence.text_id}/"
    assert page.client.get(archive.get_absolute_url()).status_code == 200
    assert (Course.objects.count(), new.texts.count()) == (2, 1)


def test_last_terms_grades_are_never_sent_or_cleared(moodle):  # noqa: F811
    column = moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    moodle.release(moodle.essay_by("ben"), 9)  # It is still in the outbox.
    moodle.course, _ = start_new_term(moodle.course, drop_unsent_grades=True)
    for row in (moodle.context, moodle.assignment):
        row.refresh_from_db()
    repeating = moodle.enrol("ana")
    moodle.launch(column=column)
    moodle.wait(days=2)
    assert (given(column), Grade.objects.count()) == ([15], 0)

    moodle.release(moodle.essay_by(repeating), 18)
    moodle.work()
    assert (given(column), Essay.objects.count()) == ([15, 18], 3)


def test_a_term_with_unsent_grades_ends_only_if_the_teacher_says_so(moodle, instructor):  # noqa: F811
    moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), 15)
    reply = api_for(moodle.course).post("/api/v1/courses/german/terms/")
    assert (reply.status_code, reply.json()["code"]) == (409, "unsent_grades")
    teacher, form = signed_in(instructor), {"name": "Autumn", "term": moodle.course.pk}
    page = reverse("new-term", args=["german"])
    assert "1 grade has not reached your LMS" in teacher.post(page, form).text
    assert Course.objects.count() == 1
    teacher.post(page, form | {"drop_unsent_grades": "on"})
    assert Course.objects.count() == 2


def test_earlier_terms_go_and_come_back_with_the_right_to_teach(lms, context, course, learner):
    teacher = launched(lms, "teacher-1", "Instructor")
    _, archive = start_new_term(course)

    def opens_it(client):
        return client.get(archive.get_absolute_url()).status_code == 200

    launch(teacher, lms, "teacher-1", "Learner")
    assert not opens_it(teacher)
    launch(teacher, lms, "teacher-1", "Instructor")
    assert opens_it(teacher)
    assert not opens_it(launched(lms, "successor", "Instructor"))
    context.refresh_from_db()
    dismiss_absent(context, ["successor"], read_at=timezone.now() + timedelta(days=1))
    assert not opens_it(teacher)
