"""What Moodle's and Canvas's gradebooks need of a tool."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from lms.lti.grades import choices
from lms.lti.grades.addresses import is_canvas
from lms.lti.platforms import scopes
from tests.lms.lti.grades.school import given


def test_scores_are_added_to_a_line_items_path_and_its_query_is_kept(moodle):
    column = moodle.graded_link()
    moodle.release(moodle.essay_by("ana"), 15, "Well told.")
    moodle.work()
    (request,) = moodle.lms.seen("/lineitems/")
    assert (request.path.endswith("/1/scores"), request.query) == (True, {"type_id": "1"})
    assert (column.grades, column.comments["ana"]) == ({"ana": 15}, ["Well told."])


@pytest.mark.parametrize("is_ours", [True, False])
def test_with_no_line_item_in_the_launch_it_looks_before_creating_one(school, is_ours):
    name = {"resourceId": f"lingauge-essay-{school.assignment.pk}"}
    school.lms.gradebook.add_column(resourceLinkId="another")
    column = school.lms.gradebook.add_column(**name if is_ours else {"resourceLinkId": "link-1"})
    school.launch()
    school.release(school.essay_by("ana"), 15)
    school.work()
    assert (column.grades, len(school.lms.gradebook.columns)) == ({"ana": 75}, 2)


@pytest.mark.parametrize("is_chosen_later", [False, True])
def test_a_line_item_typed_into_moodle_reaches_no_other_course(moodle, is_chosen_later):
    others = moodle.lms.gradebook.add_column("another-course")
    typed = SimpleNamespace(url=others.url.replace("another-course", "context-1"))
    moodle.launch("link-1", None if is_chosen_later else typed)
    moodle.release(moodle.essay_by("ana"), 20)
    moodle.work()
    choices.use_column_of(moodle.column, moodle.launch("link-1", typed))
    moodle.work()
    _, own = moodle.lms.gradebook.columns.values()
    assert (others.scores, own.grades) == ([], {"ana": 20})


def test_a_line_item_is_created_once_even_if_the_reply_is_lost(school):
    school.launch()
    school.work()
    assert school.lms.requests == []  # Not before there is a grade to put in it.
    school.lms.lose_reply(path="/lineitems", after=2, times=1)
    school.release(school.essay_by("ana"), 15)
    school.work()
    school.wait(minutes=1)
    (column,) = school.lms.gradebook.columns.values()
    assert (column.item["label"], column.item["resourceLinkId"]) == ("A journey", "link-1")
    assert column.grades == {"ana": 15}


def test_a_link_that_can_have_no_line_item_gets_a_free_standing_one(canvas):
    canvas.lms.gradebook.untieable_links.add("link-1")
    canvas.launch()
    canvas.release(canvas.essay_by("ana"), 15)
    canvas.work()
    (column,) = canvas.lms.gradebook.columns.values()
    assert ("resourceLinkId" in column.item, column.grades) == (False, {"ana": 15})


def test_a_deleted_line_item_is_replaced_and_filled_again(school):
    school.graded_link()
    school.release(school.essay_by("ana"), 15, "Good.")
    school.work()
    school.lms.gradebook.columns.clear()
    school.release(school.essay_by("ben"), 10)
    school.work()
    (column,) = school.lms.gradebook.columns.values()
    assert (column.grades, column.comments["ana"]) == ({"ana": 15, "ben": 10}, ["Good."])


def test_a_404_creates_nothing_while_the_line_item_is_there(moodle):
    moodle.graded_link()
    moodle.lms.fail(404, path="/scores")
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    assert (moodle.grade("ana").state, len(moodle.lms.gradebook.columns)) == ("refused", 1)


def test_a_course_that_is_closed_and_reopened_keeps_its_column(canvas):
    column = canvas.graded_link()
    canvas.lms.fail(404, path="/lineitems")
    canvas.release(canvas.essay_by("ana"), 15)
    canvas.work()
    assert "404" in canvas.column.problem
    canvas.lms.recover()
    canvas.wait(minutes=11)
    assert (column.grades, len(canvas.lms.gradebook.columns)) == ({"ana": 15}, 1)


def test_with_no_right_to_add_a_column_grades_wait_for_a_launch_that_has_one(moodle):
    moodle.context.grade_scopes = [scopes.SCORES, scopes.READ_LINE_ITEMS]
    moodle.context.save()
    moodle.launch()
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    assert "Make the link a graded activity" in moodle.column.problem
    assert moodle.graded_link().grades == {"ana": 15}


def test_several_links_to_one_activity_fill_one_column(moodle):
    activity = (moodle.context, "essay", moodle.assignment.pk)
    assert choices.line_item_for(*activity)["scoreMaximum"] == 20
    first = moodle.graded_link()
    assert choices.line_item_for(*activity) is None
    second = moodle.graded_link("link-2")
    moodle.launch("link-3")
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    assert (first.grades, second.grades, len(moodle.lms.gradebook.columns)) == ({"ana": 15}, {}, 2)


def test_a_link_that_is_pointed_at_another_activity_takes_its_column_along(moodle):
    column = moodle.graded_link()
    moodle.launch("link-2")
    essay = moodle.essay_by("ana")
    moodle.release(essay, 15)
    moodle.work()
    moodle.launch("link-1", column, kind="game", activity_id=0)
    moodle.work()
    moodle.release(essay, 16)
    moodle.work()
    assert [given(each) for each in moodle.lms.gradebook.columns.values()] == [[15], [15, 16]]


def test_timestamps_rise_by_whole_seconds_even_if_our_clock_is_set_back(school):
    column, essay = school.graded_link(), school.essay_by("ana")
    for mark in (11, 12, 13):
        school.release(essay, mark)
        school.work()
        school.clock.ahead -= timedelta(minutes=5) * (mark == 12)
    assert given(column) == [11, 12, 13]
    assert len(school.lms.seen("/scores")) == 3


def test_a_timestamp_that_the_lms_finds_too_old_is_tried_again_later(school):
    column = school.graded_link()
    column.timestamps["ana"] = school.clock.now() + timedelta(seconds=30)
    school.release(school.essay_by("ana"), 15)
    school.release(school.essay_by("ben"), 10)
    school.work()
    assert (column.grades, "clock" in school.grade("ana").cause) == ({"ben": 10}, True)
    school.wait(seconds=40)
    assert column.grades == {"ana": 15, "ben": 10}


def test_zero_is_a_score_and_goes_fully_graded_with_its_maximum(school):
    column = school.graded_link()
    school.release(school.essay_by("ana"), 0)
    school.work()
    wanted = {"scoreGiven": 0, "scoreMaximum": 20, "gradingProgress": "FullyGraded"}
    assert wanted.items() <= column.scores[0].items()
    assert column.grades == {"ana": 0}


def test_canvas_gets_one_attempt_dated_when_it_was_handed_in_and_each_comment_once(canvas):
    column, essay = canvas.graded_link(), canvas.essay_by("ana")
    essay.handed_in_at = datetime(2025, 3, 1, 9, tzinfo=UTC)
    essay.save()
    for mark, comment in [(11, "Good."), (12, "Good."), (12, "Better.")]:
        canvas.release(essay, mark, comment)
        canvas.work()
    assert (given(column), column.attempts["ana"]) == ([11, 12, 12], [essay.handed_in_at])
    assert column.comments["ana"] == ["Good.", "Better."]


def test_moodle_keeps_its_comment_through_a_re_mark(moodle):
    column, essay = moodle.graded_link(), moodle.essay_by("ana")
    for mark in (11, 12):
        moodle.release(essay, mark, "Good.")
        moodle.work()
    assert column.comments["ana"] == ["Good."]


def test_canvas_is_also_known_by_its_addresses():
    assert is_canvas("https://school.example/api/lti/courses/5/line_items/2")
    assert not is_canvas("https://school.example/mod/lti/services.php/5/lineitems/2/lineitem")


def test_no_progress_only_message_goes_to_a_cell_that_we_never_filled(canvas):
    canvas.graded_link()
    essay = canvas.essay_by("ana")
    canvas.release(essay, 15)
    canvas.withdraw(essay)
    canvas.wait(hours=2)
    assert canvas.lms.requests == []


def test_a_permanent_refusal_is_shown_is_not_retried_and_holds_up_nobody(school):
    column, essay = school.graded_link(), school.essay_by("ana")
    school.lms.unenrol("ana")
    school.release(essay, 15)
    school.release(school.essay_by("ben"), 10)
    school.work()
    school.wait(days=1)
    refused = school.grade("ana")
    assert (refused.state, "student" in refused.cause) == ("refused", True)
    assert (column.grades, len(school.lms.seen("/scores"))) == ({"ben": 10}, 2)
    school.withdraw(essay)
    school.work()
    assert (school.grade("ana").state, len(school.lms.seen("/scores"))) == ("sent", 2)
