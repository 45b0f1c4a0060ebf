from essays.writing.dates import dates_for
from essays.writing.handing_in import store_essay
from essays.writing.panels import overdue
from essays.writing.scheduling import set_dates, set_extension
from lms.cohorts import Cohort
from tests.essays.classroom import write
from tests.essays.writing.pages import COURSE, JOURNEY, change, days, typed

DATES = f"{JOURNEY}/dates/"


def test_groups_replace_everyones_dates_and_the_most_lenient_wins(teacher, assignment, learner):
    early, late = (assignment.course.groups.create(name=name) for name in ("Early", "Late"))
    day = [days(number) for number in range(10)]
    given = {"opens_at": 2, "due_at": 5, f"opens_at_{early.pk}": 1, f"due_at_{early.pk}": 3}
    teacher.post(DATES, {k: typed(day[n]) for k, n in (given | {f"due_at_{late.pk}": 7}).items()})
    assignment.refresh_from_db()
    for groups, (opens, due) in {(): (2, 5), (early,): (1, 3), (early, late): (1, 7)}.items():
        learner.groups.set(groups)
        assert dates_for(assignment, learner)[:2] == (day[opens], day[due])
    teacher.post(DATES, {"learner": learner.pk, "due_at": typed(day[9])})
    assert dates_for(assignment, learner).due_at == day[9]
    assert (
        "later time" in teacher.post(DATES, {"learner": learner.pk, "due_at": typed(day[6])}).text
    )
    assert dates_for(assignment, learner).due_at == day[9]


def test_an_extension_never_leaves_less_time_than_the_class_has(assignment, learner):
    set_extension(assignment, learner, days(2))
    change(assignment, due_at=(later := days(4)))
    assert dates_for(assignment, learner).due_at == later


def test_a_group_that_would_be_due_before_it_opens_is_named(teacher, assignment):
    group = assignment.course.groups.create(name="9b")
    page = teacher.post(DATES, {"opens_at": typed(days(3)), f"due_at_{group.pk}": typed(days(1))})
    assignment.refresh_from_db()
    assert ("9b: The due date" in page.text, assignment.opens_at) == (True, None)


def test_lateness_follows_an_extension_given_and_removed(teacher, tab, assignment, learner):
    change(assignment, due_at=days(-1))
    tab.press("hand_in", "My trip.")
    assert teacher.get(DATES, {"show": "late"}).context["rows"][0]["learner"] == learner
    teacher.post(DATES, {"learner": learner.pk, "due_at": typed(days(1))})
    assert not assignment.essays.get().is_late
    teacher.post(DATES, {"learner": learner.pk, "withdraw": ""})
    assert assignment.essays.get().is_late


def test_an_import_is_late_only_on_evidence(assignment, course):
    change(assignment, due_at=days(-2))
    cases = [{}, {"handed_in_at": days(-3)}, {"handed_in_at": days(-1)}, {"is_late": True}]
    for number, known in enumerate(cases):
        learner = course.learners.create(external_id=f"i{number}")
        store_essay(assignment, learner, "My trip.", by=None, **known)
    set_dates(assignment, [])
    lateness = assignment.essays.order_by("pk").values_list("is_late", flat=True)
    assert list(lateness.all()) == [False, False, True, True]
    set_extension(assignment, learner, days(1))
    assert list(lateness.all()) == [False, False, True, False]


def test_overdue_work_is_a_concern(teacher, assignment, course, learner, django_assert_num_queries):
    change(assignment, due_at=days(-1))
    write(assignment, "My trip.")
    excused = course.learners.create(external_id="excused", name="Max Excused")
    set_extension(assignment, excused, days(1))
    course.learners.create(external_id="left", is_active=False)
    with django_assert_num_queries(5):
        (concern,) = overdue(Cohort(course))
    assert concern[:2] == (learner.pk, "“A journey” is overdue.")
    assert [row["learner"] for row in teacher.get(DATES).context["rows"]] == [learner, excused]
    change(assignment, is_written_here=False)
    assert overdue(Cohort(course)) == []


def test_a_due_date_in_the_past_is_saved_with_a_warning(teacher, course, assignment):
    def save(**fields):
        return teacher.post(f"{JOURNEY}/dates/", fields, follow=True).text

    group = course.groups.create(name="9a")
    assert "already passed" not in save(due_at=typed(days(1)))
    assert "see “Closed”" in save(due_at=typed(days(-1)))
    late = save(accepts_late="on", **{f"due_at_{group.pk}": typed(days(-1))})
    assert "passed for 9a. What is handed in after it counts as late" in late
    fields = {"title": "Old", "language": "en", "scale": assignment.scale_id}
    for url in (f"{JOURNEY}/edit/", f"{COURSE}/essays/new/"):
        fields |= {"title": fields["title"] + "er", "due_at": typed(days(-2))}
        assert "date has already passed." in teacher.post(url, fields, follow=True).text
