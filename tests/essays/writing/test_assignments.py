import pytest

from essays.marking.marks import set_mark
from essays.models import Assignment, Release, Scale, Score, StoredAppraisal
from essays.writing.handing_in import Original, store_essay
from tests.essays.classroom import API, write
from tests.essays.marking.desk import scored, soup
from tests.essays.writing.pages import COURSE, JOURNEY, change, days, typed
from tests.helpers import count_queries, signed_in

NEW = f"{COURSE}/essays/new/"
FORM = {"title": "Mein Zuhause", "language": "en", "scale": "new-20", "is_written_here": "on"}


def test_a_teacher_sets_an_essay_with_a_scale_of_their_own(teacher, course):
    assert "No essays are set yet" in teacher.get(f"{COURSE}/essays/").text
    assert teacher.get(NEW).context["form"]["is_written_here"].value() is True
    criteria = "Content: Answer it: fully.\r\n\r\nGrammar"
    given = {"scale": "new-labels", "labels": "Fail\nPass", "criteria": criteria}
    teacher.post(NEW, FORM | given | {"due_at": typed(due := days(3))})
    made = course.assignments.get()
    assert (made.slug, made.due_at, made.is_written_here) == ("mein-zuhause", due, True)
    assert made.scale.title == "Fail to Pass (Content, Grammar)"
    assert made.scale.described_criteria == [("Content", "Answer it: fully."), ("Grammar", "")]


def test_a_ready_scale_is_made_once_and_a_double_click_sets_one_essay(teacher, course):
    for title in ("我的家", "我的家", "学校"):
        teacher.post(NEW, FORM | {"title": title})
    assert [each.slug for each in course.assignments.all()] == ["essay", "essay-2"]
    assert Scale.objects.get().title == "Out of 20"


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"title": "a\0"}, "Null characters"),
        ({"min_words": 200, "max_words": 100}, "below the fewest"),
        ({"max_words": 10**30}, "less than or equal"),
        ({"opens_at": "2030-01-02T10:00", "due_at": "2030-01-01T10:00"}, "must come after"),
        ({"due_at": "9999-12-31T23:59-12:00"}, "Give a year"),
        ({"scale": "new-numbers", "minimum": 0, "maximum": 10, "step": 3}, "Whole steps"),
        ({"scale": "new-numbers"}, "Give this number"),
        ({"scale": "new-labels"}, "at least two labels"),
        ({"criteria": "Range\nrange"}, "must differ"),
    ],
)
def test_a_refused_form_says_why_and_leaves_nothing_behind(teacher, fields, problem):
    assert problem in teacher.post(NEW, FORM | fields).text
    assert (Assignment.objects.count(), Scale.objects.count()) == (0, 0)


def test_another_courses_scale_cannot_be_seen_chosen_or_edited(teacher, assignment, other_course):
    theirs = other_course.scales.create(slug="theirs", title="Theirs", minimum=0, maximum=5)
    page = teacher.post(NEW, FORM | {"scale": theirs.pk}).text
    assert ("valid choice" in page, "Theirs" in page) == (True, False)
    assignment.scale.courses.add(other_course)
    assert teacher.post(f"{JOURNEY}/scale/", {"scale_title": "Mine"}).status_code == 404


def test_a_scale_is_edited_only_so_that_marks_and_releases_still_fit(teacher, assignment):
    change(assignment.scale, criteria=["Part 1: Content"])
    Release.objects.create(essay=write(assignment, "My trip."), value=18)
    given = {"minimum": 0, "step": 1, "criteria": "Part 1: Content: Say enough."}
    assert "would not fit" in teacher.post(f"{JOURNEY}/scale/", given | {"maximum": 10}).text
    teacher.post(f"{JOURNEY}/scale/", given | {"maximum": 25})
    scale = Scale.objects.get()
    assert (scale.maximum, scale.descriptions) == (25, {"Part 1: Content": "Say enough."})


def test_the_scale_can_change_until_an_essay_is_marked(teacher, assignment):
    essay = scored(assignment, 12)
    teacher.post(f"{JOURNEY}/edit/", FORM | {"scale": "new-100"})
    assert (Score.objects.count(), StoredAppraisal.objects.count()) == (0, 0)
    essay.refresh_from_db()
    set_mark(essay, 90, by=None)
    teacher.post(f"{JOURNEY}/edit/", FORM | {"scale": "new-cefr", "title": "Later"})
    assignment.refresh_from_db()
    assert (assignment.title, assignment.slug, assignment.scale.maximum) == (
        "Later",
        "journey",
        100,
    )


def test_only_an_assignment_without_essays_is_deleted(teacher, assignment, learner):
    essay = write(assignment, "My trip.")
    assert "cannot be deleted" in teacher.post(f"{JOURNEY}/delete/", follow=True).text
    essay.delete()
    assignment.drafts.create(learner=learner, text="My")
    assert "1 learner has begun" in teacher.get(f"{JOURNEY}/delete/").text
    teacher.post(f"{JOURNEY}/delete/")
    assert not Assignment.objects.exists()


def test_the_list_counts_the_chosen_group(teacher, assignment, course):
    group = course.groups.create(name="9b")
    assignment.group_dates.create(group=group, due_at=(due := days(2)))
    essays = [write(assignment, "My trip.", mark) for mark in (12, 14, None)]
    Release.objects.create(essay=essays[0], value=12)
    write(assignment, "I have left.", is_active=False)
    group.learners.add(essays[1].learner)
    for query, expected in {"": (3, 2, 1, None), f"?group={group.pk}": (1, 1, 0, due)}.items():
        (row,) = teacher.get(f"{COURSE}/essays/{query}").context["rows"]
        counts = [row["counts"][name] for name in ("handed_in", "marked", "released")]
        assert (*counts, row["due_at"]) == expected


def test_the_api_sets_essays_that_are_written_elsewhere_unless_told(api, assignment):
    made = api.post(f"{API}/assignments/", {"slug": "lms", "title": "LMS", "scale": "twenty"})
    assert made.json()["is_written_here"] is False
    assert api.patch(f"{API}/assignments/lms/", {"is_written_here": True}).json()["is_written_here"]


def test_only_the_courses_teachers_reach_their_pages(teacher, assignment, learner, outsider, staff):
    essay, _ = store_essay(assignment, learner, "Hi.", original=Original("a.txt", b"Hi."), by=None)
    versions = f"{COURSE}/essays/{essay.pk}/versions/"
    forms = [NEW, versions, *(f"{JOURNEY}/{end}/" for end in ("edit", "scale", "dates", "delete"))]
    strangers, reader = [signed_in(outsider), signed_in(learner.user)], signed_in(staff)
    for url in [*forms, f"{COURSE}/essays/", f"{versions}1/file/"]:
        assert [each.get(url).status_code for each in (teacher, *strangers)] == [200, 404, 404]
    for url in forms:
        assert [each.post(url).status_code for each in (reader, *strangers)] == [404] * 3
        assert not soup(reader.get(url)).select("main form button")
    assert strangers[0].get(versions.replace("german", "french")).status_code == 404


def test_queries_do_not_grow_with_the_class(teacher, tab, assignment, course, learner):
    def grow(count):
        for _ in range(count):
            number = course.assignments.count()
            group = course.groups.create(name=f"Group {number}")
            group.learners.add(learner, course.learners.create(external_id=f"absent{number}"))
            assignment.group_dates.create(group=group, due_at=days(number))
            essay, _ = store_essay(assignment, learner, f"Version {number}.", by=learner.user)
            course.assignments.create(
                slug=f"a{number}", scale=assignment.scale, is_written_here=True, due_at=days(-1)
            )
        pages = [f"{COURSE}/essays/", f"{JOURNEY}/dates/", f"{COURSE}/essays/{essay.pk}/versions/"]
        own = ["/", f"{COURSE}/write/journey/"]
        visits = [(teacher, url) for url in pages] + [(tab.client, url) for url in own]
        return [count_queries(*visit) for visit in visits]

    assert grow(1) == grow(3)
