"""Outages, crashes and races never lose, double or reorder a grade."""

import os
from contextlib import suppress
from random import Random

import pytest
from django.db import connection, transaction

from essays.models import Assignment, Release
from lms.lti.grades import choices, sending
from lms.lti.grades.registration import SEND_JOB
from lms.lti.models.grades import Grade
from lms.lti.platforms import scopes, transport
from lms.models import Job
from tests.lms.lti.grades.school import given
from tests.lms.lti.wire import Answer, Refuse


def test_a_release_that_is_rolled_back_sends_nothing(moodle):
    moodle.graded_link()
    essay = moodle.essay_by("ana")
    with transaction.atomic():
        moodle.release(essay, 15)
        assert Grade.objects.exists()
        transaction.set_rollback(True)
    moodle.wait(hours=2)
    assert moodle.lms.requests == []


def test_with_the_broker_down_it_is_sent_later_and_in_no_transaction(
    transactional_db, moodle, monkeypatch
):
    def unreachable(*arguments):
        raise ConnectionError

    monkeypatch.setattr("lms.celery.send", unreachable)
    column, in_transaction = moodle.graded_link(), []
    moodle.release(moodle.essay_by("ana"), 15)
    with moodle.around_the_next_score(lambda: in_transaction.append(connection.in_atomic_block)):
        moodle.wait(minutes=1)
    assert (column.grades, in_transaction) == ({"ana": 15}, [False])


def test_a_long_outage_costs_few_calls_and_no_failed_job(moodle):
    column = moodle.graded_link()
    moodle.lms.fail(503)
    for name in ("ana", "ben", "cem"):
        moodle.release(moodle.essay_by(name), 15)
    for _ in range(20):
        moodle.wait(minutes=3)
    assert 5 < len(moodle.lms.requests) < 12
    assert [job.state for job in Job.objects.filter(kind=SEND_JOB)] == ["succeeded"]
    moodle.lms.recover()
    moodle.wait(minutes=31)
    assert given(column) == [15, 15, 15]


def test_retry_after_is_obeyed_even_if_the_teacher_resends(moodle):
    column = moodle.graded_link()
    moodle.lms.fail(429, times=1, headers={"Retry-After": "900"})
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    choices.send_again(moodle.column)
    moodle.wait(seconds=890)
    assert len(moodle.lms.requests) == 1
    moodle.wait(seconds=20)
    assert column.grades == {"ana": 15}


def test_a_maintenance_page_is_not_taken_for_success(moodle):
    column = moodle.graded_link()
    moodle.lms.fail(200, path="/scores", times=1, body=b"<!DOCTYPE html><html>Back soon")
    moodle.release(moodle.essay_by("ana"), 15)
    moodle.work()
    moodle.wait(minutes=1)
    assert column.grades == {"ana": 15}


@pytest.mark.parametrize("part", ["platform", "deployment"])
def test_grades_go_by_themselves_once_the_lms_is_switched_on_again(moodle, part):
    column, switch = moodle.graded_link(), getattr(moodle.context, part)
    moodle.release(moodle.essay_by("ana"), 15)
    for is_enabled in (False, True):
        assert column.grades == {}
        switch.is_enabled = is_enabled
        switch.save()
        moodle.wait(minutes=11)
    assert column.grades == {"ana": 15}


def test_a_server_error_for_one_learner_holds_up_nobody(moodle):
    column = moodle.graded_link()
    moodle.lms.fail(500, path="/scores", times=1)
    for name in ("ana", "ben"):
        moodle.release(moodle.essay_by(name), 15)
    moodle.work()
    assert column.grades == {"ben": 15}


def test_a_hanging_lms_is_waited_for_once_and_another_gets_its_grades(
    moodle, open_school, other_course, monkeypatch
):
    scale = moodle.assignment.scale
    other = open_school("canvas", Assignment.objects.create(course=other_course, scale=scale))
    moodle.graded_link()
    column = other.graded_link()
    moodle.lms.hang()
    for name in ("ana", "ben", "cem"):
        moodle.release(moodle.essay_by(name), 15)
    with monkeypatch.context() as patch:
        patch.setattr(transport, "SECONDS", 0.3)
        moodle.work()
    other.release(other.essay_by("dan"), 10)
    other.wait(seconds=10)
    assert (len(moodle.lms.requests), column.grades) == (1, {"dan": 10})


def test_a_large_class_is_sent_in_turns(moodle, monkeypatch):
    monkeypatch.setattr(sending, "SECONDS_A_TURN", 0)
    column = moodle.graded_link()
    for name in ("ana", "ben", "cem"):
        moodle.release(moodle.essay_by(name), 15)
    first = Job.objects.get(kind=SEND_JOB, state="queued")
    moodle.work()
    assert (len(column.grades), Job.objects.get(kind=SEND_JOB).pk) == (3, first.pk + 2)


@pytest.mark.parametrize("after_sending", [False, True])
def test_a_crash_leaves_canvas_one_attempt_and_one_comment(canvas, after_sending):
    column = canvas.graded_link()
    canvas.release(canvas.essay_by("ana"), 15, "Good.")
    canvas.crash(after_sending=after_sending)
    assert canvas.grade("ana").state == "sending"
    canvas.wait(minutes=3)
    assert (column.grades, column.comments["ana"]) == ({"ana": 15}, ["Good."])
    assert (len(column.attempts["ana"]), canvas.grade("ana").state) == (1, "sent")


def test_a_lost_reply_doubles_no_attempt_even_if_results_cannot_be_read(canvas):
    canvas.context.grade_scopes = [scopes.SCORES]
    canvas.context.save()
    column = canvas.graded_link()
    canvas.lms.lose_reply(path="/scores", times=1)
    canvas.release(canvas.essay_by("ana"), 15)
    canvas.work()
    canvas.wait(minutes=1)
    assert (len(column.attempts["ana"]), canvas.grade("ana").state) == (1, "sent")


def test_a_re_mark_while_the_first_is_in_flight_follows_it(school):
    column, essay = school.graded_link(), school.essay_by("ana")
    school.release(essay, 11)
    with school.around_the_next_score(lambda: school.release(essay, 12)):
        school.work()
    assert (given(column), school.grade("ana").state) == ([11, 12], "sent")


def test_a_worker_that_was_given_up_for_dead_cannot_bring_back_an_older_grade(school):
    column, essay = school.graded_link(), school.essay_by("ana")
    school.release(essay, 11)

    def stall():
        school.release(essay, 12)
        school.wait(minutes=3)

    with school.around_the_next_score(stall):
        school.work()
    assert (given(column), len(school.lms.seen("/scores"))) == ([12], 2)
    assert school.grade("ana").state == "sent"


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 1))))
def test_after_any_troubles_the_gradebook_equals_what_is_released(school, seed):
    random, lms, column = Random(seed), school.lms, school.graded_link(maximum=100)
    school.assignment.scale.maximum = 100
    school.assignment.scale.save()
    essays = [school.essay_by(name) for name in ("ana", "ben")]
    marks, held_up = iter(range(100)), []  # Each mark is higher, so their order shows.

    def release():
        mark = next(marks)
        school.release(random.choice(essays), mark, f"Comment {mark // 8}")

    def withdraw():
        school.withdraw(random.choice(essays))

    def change_in_flight():
        with school.around_the_next_score(random.choice([release, withdraw])):
            school.work()

    def hold_up(request):
        held_up.append(request)
        return Answer(504)

    def arrive_late():
        if held_up:
            with suppress(Refuse):
                lms.gradebook.respond(held_up.pop(), "context-1", "/1/scores")

    troubles = [
        lambda: lms.fail(random.choice([500, 503, 429]), times=random.randint(1, 2)),
        lambda: lms.lose_reply(path="/scores", times=1),
        lambda: lms.interfere(hold_up, path="/scores", times=1),
        lambda: school.crash(after_sending=random.random() < 0.7),
        lambda: choices.send_again(school.column, Grade.objects.order_by("pk").first()),
        change_in_flight,
        arrive_late,
    ]
    for _ in range(20):
        random.choice([release, release, withdraw])()
        random.choice(troubles)()
        school.wait(minutes=random.choice([0, 3, 12]))
    lms.recover()
    for _ in range(2):
        school.wait(minutes=31)
    while held_up:
        arrive_late()

    released = dict(Release.objects.values_list("essay__learner__external_id", "value"))
    assert column.grades == pytest.approx(released)
    assert set(Grade.objects.values_list("state", flat=True)) == {"sent"}
    for user in ("ana", "ben"):
        sent = [
            each["scoreGiven"]
            for each in column.scores
            if each["userId"] == user and "scoreGiven" in each
        ]
        assert sent == sorted(sent)
        assert len(column.attempts[user]) == (lms.flavour == "canvas" and bool(sent))
        assert len(set(column.comments[user])) == len(column.comments[user])
