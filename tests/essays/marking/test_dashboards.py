import pytest
from django.test import Client

from essays.marking import panels
from essays.marking.concerns import concerns
from essays.marking.marks import set_mark
from essays.models import Essay, Release
from essays.writing.handing_in import hand_in
from lms.cohorts import Cohort
from lms.models import Job
from tests.essays.classroom import write
from tests.essays.marking.desk import address, crowd, flag, score, scored, soup, words
from tests.helpers import count_queries, signed_in


def another(assignment):
    slug = f"a{assignment.course.assignments.count()}"
    return assignment.course.assignments.create(slug=slug, title=slug, scale=assignment.scale)


def by(learner, assignment, mark=None):
    essay = hand_in(Essay(assignment=assignment, learner=learner, text="Hello."))
    set_mark(essay, mark, None)
    return essay


def reasons(course):
    return [(concern.learner, concern.reason) for concern in concerns(Cohort(course))]


@pytest.mark.parametrize("page", [["assignment"], ["release"], ["marks-download", "csv"]])
def test_only_those_who_teach_see_the_pages(teacher, assignment, learner, outsider, staff, page):
    url = address(page[0], assignment, *page[1:])
    clients = teacher, signed_in(staff), signed_in(learner.user), signed_in(outsider), Client()
    assert [client.get(url).status_code for client in clients] == [200, 200, 404, 404, 302]
    assert teacher.get(url, {"group": "0"}).status_code == 404


def test_only_instructors_release(assignment, learner, outsider, staff):
    essay = write(assignment, "Hello.", 3)
    Release.objects.create(essay=essay, value=3)
    url = address("release", assignment)
    for user in (learner.user, outsider, staff):
        assert signed_in(user).post(url, {"withdraw": essay.pk}).status_code == 404
    assert not soup(signed_in(staff).get(url)).select("main button")


def test_an_empty_assignment_says_how_essays_arrive(teacher, assignment):
    url, link = address("assignment", assignment), f"testserver{address('write', assignment)}"
    assert link not in teacher.get(url).text  # It would lead learners nowhere.
    assignment.is_written_here = True
    assignment.save()
    assert link in teacher.get(url).text


def test_the_assignment_shows_progress_intervals_flags_and_lateness(teacher, assignment, learner):
    Release.objects.create(essay=scored(assignment, 16, mark=15), value=15)
    Essay.objects.filter(pk=scored(assignment, 10).pk).update(is_late=True)
    flag(write(assignment, "Hello."))
    page = teacher.get(address("assignment", assignment))
    assert words(page, "#progress") == "Handed in, 1 late 3 of 4 Marked 1 of 3 Released 1 of 3"
    assert "Reading essays: 0 of 3" in words(page, "#model")
    best, middle, last = soup(page).select("#ranking tbody tr")
    assert ("Released" in best.text, "Late" in middle.text, "off-topic" in last.text) == (True,) * 3
    assert middle.select_one(".likely")["style"] == "--at: 0.4; --to: 0.6"
    Job.objects.all().delete()
    assert "data-live" not in teacher.get(address("assignment", assignment)).text


def test_long_lists_are_paged_in_a_fixed_number_of_queries(teacher, assignment):
    def queries():
        essay = crowd(assignment, 30)[0]
        set_mark(essay, 3, None)
        Release.objects.create(essay=essay, value=2)
        urls = [address(name, assignment) for name in ("assignment", "release")]
        urls += [address("marks-download", assignment, "csv"), essay.get_absolute_url()]
        return [count_queries(teacher, url) for url in urls]

    assert queries() == queries()
    last_page = teacher.get(address("assignment", assignment), {"page": 2})
    assert len(soup(last_page).select("#ranking tbody tr")) == 10


def test_the_course_page_says_what_waits(teacher, assignment, course, other_course, rf):
    assert panels.waiting(rf.get("/"), Cohort(other_course)) is None
    for mark in (None, None, 5):
        write(assignment, "Hello.", mark)
    Release.objects.create(essay=write(assignment, "Hello.", 7), value=6)
    Release.objects.create(essay=scored(assignment, 7), value=7, model_version=1)
    assert "2 to mark 2 to release" in words(teacher.get(course.get_absolute_url()), "#essays")


def test_a_mark_far_below_the_class_is_a_concern_until_a_later_one_is_not(assignment, learner):
    for mark in (12, 14, 14, 15, 17):
        write(assignment, "Hello.", mark)
    by(learner, assignment, 5)
    assert reasons(learner.course) == [
        (learner.pk, "Got 5 for “A journey”, far below the class's 14.")
    ]
    by(learner, another(assignment), 13)
    assert reasons(learner.course) == []


def test_a_fall_on_the_same_scale_and_a_flag_are_concerns(assignment, levelled, learner):
    by(learner, assignment, 18)
    by(learner, levelled, "B1")
    assert reasons(learner.course) == []
    by(learner, another(assignment), 11)
    flag(by(learner, another(assignment)))
    assert [reason for _, reason in reasons(learner.course)] == [
        "Their essay “a3” is flagged: off-topic.",
        "Got 11 for “a2”, far below their earlier average of 18.",
    ]


def test_essays_on_different_scales_share_one_chart(assignment, levelled, learner, rf):
    by(learner, assignment, 10)
    write(assignment, "Hello.", 20)
    assert panels.learner_essays(rf.get("/"), learner).context["chart"] is None
    score(by(learner, levelled), 4)
    chart = panels.learner_essays(rf.get("/"), learner).context["chart"]
    assert chart.rows == [("A journey", ["50%", "75%"]), ("Levels", ["80%", "80%"])]


def test_the_class_table_has_the_latest_mark_of_the_learners_shown(assignment, learner):
    by(learner, assignment, 10)
    by(learner, another(assignment))
    write(assignment, "Hello.", 20)
    columns = panels.class_columns(learner.course, [learner])
    assert [each.by_learner for each in columns] == [{learner.pk: "2"}, {learner.pk: "10 / 20"}]


def test_namesakes_are_told_apart_on_every_page(teacher, assignment):
    first, second = (write(assignment, "Hello.", name="Twin", email=f"{n}@x.test") for n in "ab")
    page = first.get_absolute_url()
    for url, part in [
        (address("assignment", assignment), "#queue"),
        (address("assignment", assignment), "#ranking"),
        (address("release", assignment), "#outcomes"),
        (address("assignment-dates", assignment), "#extension"),
        (second.get_absolute_url(), "h1"),
        (f"{page}versions/", "select"),
    ]:
        assert "Twin (b@x.test)" in words(teacher.get(url), part)
