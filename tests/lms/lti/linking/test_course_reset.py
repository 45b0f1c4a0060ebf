"""Moodle's course reset reuses the context, so a teacher starts a new term."""

from essays.models import Essay
from lms.lti.models.grades import Grade
from lms.models import Course, Learner
from lms.terms import start_new_term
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
    moodle.course, _ = start_new_term(moodle.course)
    for row in (moodle.context, moodle.assignment):
        row.refresh_from_db()
    repeating = moodle.enrol("ana")
    moodle.launch(column=column)
    moodle.wait(days=2)
    assert (given(column), Grade.objects.count()) == ([15], 0)

    moodle.release(moodle.essay_by(repeating), 18)
    moodle.work()
    assert (given(column), Essay.objects.count()) == ([15, 18], 3)
