"""The model learns by itself. These tests queue runs, and train nothing."""

from datetime import timedelta

import pytest
from django.utils import timezone

from comprehension.apps import KIND
from comprehension.insights import learning
from comprehension.models.insights import DayTally
from comprehension.simulation import simulate
from lms.models import Job, Predictor
from tests.comprehension.insights.playing import play_through, tally
from tests.helpers import signed_in

PAGE, UPDATE = "/courses/german/understanding/", "/courses/german/understanding/update/"
PAUSE = timedelta(minutes=10)


def waiting():
    return Job.objects.filter(kind="train", state="queued")


def end_run(state, minutes_ago):
    assert waiting().update(
        state=state, finished_at=timezone.now() - timedelta(minutes=minutes_ago)
    )


def add_version(course, submissions, preset="full", live=True, findings=None):
    predictor = Predictor.objects.of(course, KIND)
    version = predictor.versions.create(
        number=predictor.versions.count() + 1,
        preset=preset,
        format_version=2,
        resources={},
        metrics={"submissions": submissions},
        findings=findings or {},
    )
    if live:
        Predictor.objects.filter(pk=predictor.pk).update(live=version)


def is_due_at(rounds):
    DayTally.objects.update(rounds=rounds)
    learning.catch_up()
    return waiting().exists()


@pytest.fixture
def played(learner):
    tally(learner, 10, rounds=18, days_ago=1)


def test_the_first_lesson_starts_one_run(
    learner, sentence, played, django_capture_on_commit_callbacks
):
    for runs in (0, 1, 1):
        with django_capture_on_commit_callbacks(execute=True):
            play_through(learner, sentence)
        assert waiting().count() == runs


def test_no_run_waits_behind_one_that_is_running(played):
    assert is_due_at(20)
    waiting().update(state="running")
    assert not is_due_at(1000)


@pytest.mark.parametrize(("learned", "enough"), [(20, 120), (1000, 1250)])
def test_it_learns_again_when_play_has_grown(course, played, learned, enough):
    add_version(course, learned)
    assert not is_due_at(enough - 1)
    assert is_due_at(enough)


def test_the_page_says_when_it_will_learn_next(course, instructor, played):
    def page():
        return signed_in(instructor).get(PAGE).text

    assert is_due_at(24)
    end_run("succeeded", minutes_ago=4)
    add_version(course, 24, findings={"regulars": [], "clusters": []})
    DayTally.objects.update(rounds=119)
    assert page().count("It learns again after 5 more rounds") == 2  # Also where it is too early.
    assert not is_due_at(124)
    assert f"soon after {timezone.localtime(Job.objects.get().finished_at + PAUSE):%H:%M}" in page()


def test_a_rollback_stands_until_enough_is_new_since_the_newest_version(course, played):
    add_version(course, 100)
    add_version(course, 1000, live=False)
    assert not is_due_at(1100)


def test_each_failure_lengthens_the_pause(played):
    assert is_due_at(20)
    for pause in (10, 60, 360, 1440, 1440):
        end_run("failed", minutes_ago=pause - 1)
        assert not is_due_at(20)
        Job.objects.update(finished_at=timezone.now() - timedelta(minutes=pause))
        assert is_due_at(20)


def test_a_simulation_starts_no_run(course, sentence, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        simulate(course, 2, 10, seed=0, report=lambda *_: None)
    learning.catch_up()
    assert (learning.rounds_wanting(course), waiting().exists()) == (0, False)


def test_update_now_keeps_the_preset_and_a_double_click_starts_one_run(course, instructor, played):
    DayTally.objects.update(rounds=20)
    add_version(course, 20, preset="paper")
    for _ in range(2):
        assert signed_in(instructor).post(UPDATE).url == PAGE
    assert list(waiting().values_list("arguments", "created_by")) == [
        ({"preset": "paper"}, instructor.pk)
    ]


def test_the_page_follows_a_run_from_too_early_to_failed(instructor, played):
    client = signed_in(instructor)
    assert "after 2 more rounds" in client.get(PAGE).text
    assert "too little play" in client.post(UPDATE, follow=True).text
    DayTally.objects.update(rounds=20)
    assert "waiting to start" in client.post(UPDATE, follow=True).text
    waiting().update(state="failed", error="No encoder.", finished_at=timezone.now())
    assert all(part in client.get(PAGE).text for part in ("No encoder.", "Update now"))


def test_only_instructors_may_update(learner, outsider, staff, played):
    DayTally.objects.update(rounds=20)
    for user in (learner.user, outsider, staff):
        assert signed_in(user).post(UPDATE).status_code == 404
    assert "Update now" not in signed_in(staff).get(PAGE).text
