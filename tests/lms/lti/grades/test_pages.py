from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from essays.marking.marks import set_mark
from essays.models import Essay, Mark
from lms.lti.launching.members import Member, admit
from lms.lti.models.launches import Role
from tests.essays.marking.desk import address, fields, soup, words
from tests.helpers import count_queries, signed_in
from tests.lms.lti.browsing import launched

OVERVIEW = "/courses/german/lms/"


def test_only_a_course_with_an_lms_has_the_tab(open_school, instructor):
    teacher = signed_in(instructor)
    assert OVERVIEW not in teacher.get("/courses/german/").text
    assert teacher.get(OVERVIEW).status_code == 404
    school = open_school("moodle")
    assert OVERVIEW in teacher.get("/courses/german/").text
    assert "No links yet" in words(teacher.get(OVERVIEW))
    school.context.links.create(external_id="bare", title="Lingauge")
    assert "The whole course Link: Lingauge Nothing. Choose" in words(teacher.get(OVERVIEW))
    assert "once you have added" in words(teacher.get(address("release", school.assignment)))


def test_the_teacher_sees_why_grades_were_refused_and_resends_one_or_all(canvas, instructor):
    column, teacher = canvas.graded_link(), signed_in(instructor)
    column.is_published = False
    for name in ("ana", "ben", "cem"):
        canvas.release(canvas.essay_by(name), 15)
    canvas.work()
    assert "3 refused" in words(teacher.get(OVERVIEW))
    assert "refused 3 grades" in words(teacher.get(address("release", canvas.assignment)))
    page = teacher.get(canvas.column.get_absolute_url(), {"show": "refused"})
    assert "Ana 15 (15 of 20) Refused" in words(page)
    assert "Publish it, then send again." in words(page)

    column.is_published = True
    teacher.post(soup(page).select_one("[formaction]")["formaction"])
    canvas.work()
    assert list(column.grades) == ["ana"]
    reply = teacher.post(soup(page).select_one("#grades .heading form")["action"], follow=True)
    assert "2 grades will be sent again." in words(reply)
    canvas.work()
    assert [len(column.attempts[name]) for name in column.grades] == [1, 1, 1]


def test_an_outage_is_explained_and_a_resend_does_not_wait_for_its_end(moodle, instructor):
    column, teacher = moodle.graded_link(), signed_in(instructor)
    moodle.lms.fail(503, path="/scores", times=1)
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    seen = words(teacher.get(moodle.column.get_absolute_url()))
    assert "not taking grades just now" in seen
    assert "Will try again" in seen
    teacher.post(reverse("lti-resend", args=["german", moodle.column.pk]))
    moodle.work()
    assert column.grades == {"ana": 15}
    assert "just now" not in words(teacher.get(OVERVIEW))


def test_the_teacher_chooses_between_two_links_columns(canvas, instructor):
    first, second = canvas.graded_link(), canvas.graded_link("link-2")
    teacher = signed_in(instructor)
    canvas.release(canvas.essay_by("ana"), 15)
    for _ in range(2):  # And back again.
        canvas.work()
        page = teacher.get(canvas.column.get_absolute_url())
        teacher.post(soup(page).select_one("#links form")["action"])
    canvas.work()
    assert first.grades == second.grades == {"ana": 15}
    assert len(first.attempts["ana"]) == len(second.attempts["ana"]) == 1


def test_outsiders_find_nothing_and_staff_only_read(moodle, outsider, staff):
    moodle.graded_link()
    essay = moodle.essay_by("ana")
    moodle.release(essay, 15)
    page, grade = moodle.column.get_absolute_url(), moodle.grade("ana")
    for user in (outsider, essay.learner.user):
        assert {signed_in(user).get(path).status_code for path in (OVERVIEW, page)} == {404}
    client = signed_in(staff)
    assert "Resend" not in words(client.get(page))
    assert client.post(f"{page}resend/").status_code == 404
    assert "Ana" in client.get(reverse("admin:lti_grade_changelist")).text
    for name, pk in [("grade", grade.pk), ("column", grade.column_id)]:
        record = reverse(f"admin:lti_{name}_change", args=[pk])
        assert (client.get(record).status_code, client.post(record).status_code) == (200, 403)


def test_a_large_class_costs_the_pages_no_more_queries(moodle, instructor):
    moodle.graded_link()
    teacher, paths = signed_in(instructor), (OVERVIEW, moodle.column.get_absolute_url())
    moodle.release(moodle.essay_by("ana"), 15)
    few = [count_queries(teacher, path) for path in paths]
    admit(moodle.context, [Member(f"s{n}", Role.LEARNER) for n in range(200)])
    essays = Essay.objects.bulk_create(
        Essay(assignment=moodle.assignment, learner=learner, text="Hello.")
        for learner in moodle.course.learners.filter(essays=None)
    )
    Mark.objects.bulk_create(Mark(essay=essay, value=10) for essay in essays)
    with CaptureQueriesContext(connection) as queries:
        moodle.release_all()
    assert len(queries) < 40
    assert [count_queries(teacher, path) for path in paths] == few
    assert "1 to 50 of 201" in words(teacher.get(paths[1]))


def test_from_real_launches_to_the_gradebook(moodle):
    column = moodle.lms.gradebook.add_column()
    teacher = launched(moodle.lms, "teacher", "Instructor", line_item=column.url)
    choice = f"essay-{moodle.assignment.pk}"
    teacher.post(
        soup(teacher.get(OVERVIEW)).select_one("#activities a")["href"], {"chosen": choice}
    )
    moodle.lms.enrol("ana")
    launched(moodle.lms, "ana", line_item=column.url)
    set_mark(moodle.essay_by(moodle.course.learners.get()), 15, by=None)
    page = address("release", moodle.assignment)
    teacher.post(page, fields(teacher.get(page), "#own-marks"))
    moodle.work()
    assert column.grades == {"ana": 75}
