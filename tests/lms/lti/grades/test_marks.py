"""Which marks reach a gradebook, and as what."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone

from essays.marking import releasing
from essays.marking.marks import set_mark
from essays.marking.outcomes import outcomes
from essays.models import Release
from essays.writing import reassigning
from lms.cohorts import Cohort
from lms.lti.grades import choices
from lms.lti.models.grades import Column, Grade
from lms.people.merging import merge
from lms.terms import start_new_term
from tests.essays.marking.desk import address, fields, score, words
from tests.helpers import signed_in
from tests.lms.lti.grades.school import given


def rescale(school, **changes):
    scale = school.assignment.scale
    vars(scale).update(changes)
    scale.clean()
    scale.save()


def test_neither_an_unreleased_mark_nor_an_estimate_is_sent(moodle):
    column = moodle.graded_link()
    set_mark(moodle.essay_by("ana"), 15, by=None)
    estimated = score(moodle.essay_by("ben"), 12)
    moodle.wait(hours=2)
    assert moodle.lms.requests == []
    (offer,) = outcomes(moodle.assignment.essays.filter(pk=estimated.pk), moodle.assignment.scale)
    releasing.release(Cohort(moodle.course), moodle.assignment, None, accepted=[offer.token])
    moodle.work()
    assert column.grades == {"ben": 12}
    assert "computer's estimate" in column.comments["ben"][0]


def test_a_withdrawal_clears_the_grade_and_a_new_release_is_no_new_attempt(canvas):
    column, essay = canvas.graded_link(), canvas.essay_by("ana")
    canvas.release(essay, 15)
    canvas.work()
    canvas.withdraw(essay)
    canvas.work()
    assert column.grades == {}
    canvas.release(essay, 15)
    canvas.work()
    assert (given(column), len(column.attempts["ana"])) == ([15, None, 15], 1)


@pytest.mark.parametrize("how", ["swap", "remove", "reassign", "admin"])
def test_an_essay_that_leaves_a_learner_takes_the_grade_with_it(moodle, staff, how):
    column, first, second = moodle.graded_link(), moodle.essay_by("ana"), moodle.essay_by("ben")
    moodle.release(first, 15)
    moodle.work()
    if how == "swap":
        reassigning.swap(first, second, reassigning.stamp_of(first, second), None)
    elif how == "remove":
        reassigning.remove(first, reassigning.stamp_of(first), None)
    elif how == "reassign":
        reassigning.reassign(first, moodle.enrol("cem"), None)
    else:
        signed_in(staff).post(reverse("admin:essays_essay_delete", args=[first.pk]), {"post": "1"})
    moodle.work()
    assert given(column) == [15, None]


@pytest.mark.parametrize(
    ("lowest", "highest", "mark", "sent"),
    [(1, 6, 4, (4, 6, None)), (-3, 3, -3, (0, 6, "Mark: -3")), (-5, -1, -2, (3, 4, "Mark: -2"))],
)
def test_only_a_scale_that_starts_below_zero_is_shifted(moodle, lowest, highest, mark, sent):
    rescale(moodle, minimum=lowest, maximum=highest)
    column = moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), mark)
    moodle.work()
    assert tuple(map(column.scores[0].get, ("scoreGiven", "scoreMaximum", "comment"))) == sent


def test_labels_go_only_as_numbers_that_the_teacher_has_confirmed(moodle, instructor):
    rescale(moodle, labels=["A1", "A2", "B1", "B2"])
    column, teacher = moodle.graded_link(maximum=100), signed_in(instructor)
    page, release_page = moodle.column.get_absolute_url(), address("release", moodle.assignment)
    moodle.release(moodle.essay_by("ana"), "B1", "Good.")
    moodle.wait(hours=2)
    assert moodle.lms.requests == []
    assert "until you confirm" in words(teacher.get(release_page))

    form = fields(teacher.get(page), "#choice")
    assert [form[f"points-{place}"] for place in range(4)] == [["25"], ["50"], ["75"], ["100"]]
    for wrong, why in [(10, "must not be worth less"), (101, "or equal to 100"), ("nan", "number")]:
        assert why in words(teacher.post(page, form | {"points-2": wrong}), "#choice")
    for points in (70, 80):
        teacher.post(page, form | {"points-2": points})
        moodle.work()
    assert (given(column), column.comments["ana"]) == ([70, 80], ["Mark: B1\n\nGood."])
    assert "until you confirm" not in words(teacher.get(release_page))

    rescale(moodle, labels=["A1", "A2", "B1", "B2", "C1"])
    moodle.release(moodle.essay_by("ben"), "C1")
    moodle.wait(hours=2)
    assert column.grades == {"ana": 80}
    assert "C1 cannot go" in words(teacher.get(release_page))


def test_a_link_that_comes_after_the_release_gets_the_marks(moodle):
    moodle.release(moodle.essay_by("ana"), 15)
    assert moodle.graded_link().grades == {"ana": 15}


def test_a_learner_gets_their_grade_once_the_lms_knows_them(moodle):
    column = moodle.graded_link()
    moodle.release(moodle.essay_by(moodle.course.learners.create(external_id="ana")), 15)
    moodle.wait(seconds=10)
    assert Grade.objects.get().state == "unmatched"
    moodle.enrol("ana")
    moodle.wait(seconds=10)
    assert (column.grades, Grade.objects.get().state) == ({"ana": 15}, "sent")


def test_merging_an_imported_learner_with_their_lms_account_sends_the_grade(moodle, learner):
    column, launched = moodle.graded_link(), moodle.enrol("ana")
    moodle.release(moodle.essay_by(learner), 15)
    merge(learner, launched, launched.user_id)
    moodle.work()
    assert (column.grades, Grade.objects.get().state) == ({"ana": 15}, "sent")


def test_a_merge_of_two_lms_accounts_moves_the_grade_to_the_one_that_stays(moodle):
    column, essay, kept = moodle.graded_link(), moodle.essay_by("old"), moodle.enrol("new")
    moodle.release(essay, 15)
    moodle.work()
    merge(kept, essay.learner, kept.user_id)
    moodle.work()
    assert column.grades == {"new": 15}


def test_a_learner_who_leaves_or_is_deleted_keeps_their_grade_in_the_lms(moodle):
    column, essays = moodle.graded_link(), [moodle.essay_by(name) for name in ("ana", "ben")]
    for essay in essays:
        moodle.release(essay, 15)
    moodle.work()
    essays[0].learner.delete()
    moodle.course.learners.update(is_active=False)
    moodle.wait(hours=2)
    assert given(column) == [15, 15]


def test_the_hourly_check_catches_a_change_that_no_hook_told_of(moodle):
    column = moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    Release.objects.update(value=16)
    moodle.wait(minutes=61)
    moodle.wait(minutes=61)
    assert given(column) == [15, 16]
    moodle.assignment.delete()
    moodle.wait(minutes=61)
    assert (given(column), Column.objects.exists()) == ([15, 16], False)


def test_an_archived_course_sends_nothing(moodle):
    moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.course.archived_at = timezone.now()
    moodle.course.save()
    with pytest.raises(ValidationError, match="archived"):
        choices.send_again(moodle.column)
    moodle.wait(hours=2)
    assert moodle.lms.requests == []


def test_a_new_term_leaves_the_old_grades_alone_and_sends_its_own(moodle):
    column = moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    moodle.course, _ = start_new_term(moodle.course)
    for row in (moodle.context, moodle.assignment):
        row.refresh_from_db()
    moodle.release(moodle.essay_by("ben"), 10)
    moodle.wait(hours=2)
    assert (column.grades, Grade.objects.count()) == ({"ana": 15, "ben": 10}, 1)
