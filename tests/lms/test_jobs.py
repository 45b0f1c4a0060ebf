import subprocess
import threading
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.utils import timezone

from lms import jobs, registry, sending
from lms.models import Course, Job, Predictor
from lms.processes import this_process
from lms.waiting import why_waiting

LONG_AGO = timezone.now() - 2 * jobs.STALE_AFTER
JUST_NOW = timezone.now() + timedelta(days=1)  # However long the tests take.
during_work = []


def rename(job, report):
    """A job whose outcome shows how many times it was stored."""
    report("Thinking", 0.5)
    while during_work:
        during_work.pop()()
    return lambda: Course.objects.update(title=Course.objects.get().title + "!")


@pytest.fixture
def job(course, monkeypatch):
    monkeypatch.setitem(registry.JOBS, "rename", registry.JobKind(f"{__name__}.rename", "scoring"))
    during_work.clear()
    return jobs.enqueue("rename", Predictor.objects.of(course, "comprehension"))


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: messages.append(job_id))
    return messages


def times_stored():
    return Course.objects.get().title.count("!")


def test_the_message_is_sent_only_on_commit(job, sent, django_capture_on_commit_callbacks):
    job.delete()
    with django_capture_on_commit_callbacks(execute=True):
        queued = jobs.enqueue("rename", job.predictor)
        assert jobs.enqueue("rename", job.predictor) == queued
        assert sent == []
    assert sent == [queued.pk]


def test_a_message_delivered_twice_runs_once(job):
    during_work.append(lambda: jobs.run(job.pk))
    jobs.run(job.pk)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempt, job.progress, times_stored()) == ("succeeded", 1, 1, 1)


def test_an_attempt_that_was_taken_over_writes_nothing(job):
    def take_over():
        Job.objects.update(heartbeat_at=LONG_AGO)
        jobs.run(job.pk)

    during_work.append(take_over)
    jobs.run(job.pk)
    assert (Job.objects.get().attempt, times_stored()) == (2, 1)


def test_a_job_that_its_worker_released_is_sent_again_at_once(job, sent):
    during_work.extend([jobs.sweep, jobs.release])  # Taken from the end.
    jobs.run(job.pk)
    assert sent == [job.pk]


def test_work_that_arrives_during_a_run_waits_and_is_then_sent(job, sent):
    during_work.append(lambda: jobs.run(jobs.enqueue("rename", job.predictor).pk))
    jobs.run(job.pk)
    assert times_stored() == 1
    assert sent == [Job.objects.get(state="queued").pk]


@pytest.mark.parametrize(
    ("error", "cause"),
    [(ValidationError("Too few marks."), "Too few marks."), (MemoryError(), "MemoryError")],
)
def test_a_failure_records_its_cause(job, error, cause):
    def fail():
        raise error

    during_work.append(fail)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.error, times_stored()) == ("failed", cause, 0)


@pytest.mark.parametrize(
    ("fields", "is_sent", "state"),
    [
        ({"sent_at": JUST_NOW}, False, "queued"),
        ({"sent_at": LONG_AGO}, True, "queued"),
        ({"sent_at": LONG_AGO, "state": "running", "heartbeat_at": JUST_NOW}, False, "running"),
        ({"sent_at": LONG_AGO, "state": "running", "heartbeat_at": LONG_AGO}, True, "running"),
        ({"state": "running", "heartbeat_at": LONG_AGO, "attempt": 3}, False, "failed"),
    ],
)
def test_the_sweep_recovers_lost_jobs_and_caps_attempts(job, sent, fields, is_sent, state):
    Job.objects.update(**fields)
    jobs.sweep()
    assert (bool(sent), Job.objects.get().state) == (is_sent, state)


def test_a_broker_that_is_down_loses_nothing(job, monkeypatch):
    def refuse(job_id, queue):
        raise ConnectionError

    monkeypatch.setattr("lms.celery.send", refuse)
    Job.objects.update(sent_at=LONG_AGO)
    jobs.sweep()
    assert Job.objects.filter(state="queued", sent_at=LONG_AGO).exists()
    assert "The broker cannot be reached" in why_waiting(Job.objects.get())
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)
    jobs.sweep()
    assert why_waiting(Job.objects.get()) == ""


def test_a_job_that_waits_long_has_one_message(job, sent):
    for _ in range(3):
        Job.objects.update(sent_at=LONG_AGO)
        jobs.sweep(messages_in=lambda queue: len(sent))
    assert sent == [job.pk]


def test_a_job_that_waits_for_its_twin_says_so_and_is_not_sent(job, sent):
    Job.objects.update(state="running", heartbeat_at=JUST_NOW)
    twin = jobs.enqueue("rename", job.predictor)
    Job.objects.update(sent_at=LONG_AGO)
    jobs.sweep()
    assert sent == []
    assert f"Waiting for job {job.pk} to end" in why_waiting(twin)


def test_a_worker_that_dies_on_this_host_is_missed_at_once(job, sent):
    with subprocess.Popen(["true"]) as ended:
        here = this_process().rpartition(" ")[0]
    for worker in (this_process(), f"another-host {ended.pid}", f"{here} {ended.pid}"):
        assert sent == []
        Job.objects.update(state="running", heartbeat_at=JUST_NOW, worker=worker)
        jobs.sweep()
    assert sent == [job.pk]
    assert "It will run again" in why_waiting(job)


@pytest.mark.parametrize(("outages", "outcome"), [(2, ("succeeded", 1)), (3, ("failed", 0))])
def test_a_job_that_loses_the_database_runs_again_but_not_for_ever(job, outages, outcome):
    def lose():
        raise OperationalError("server closed the connection")

    during_work.extend([lose] * outages)
    while jobs.run(job.pk):
        job.refresh_from_db()
    assert (job.state, times_stored()) == outcome
    assert ("server closed" in job.error) == (job.state == "failed")


def test_a_web_process_does_not_wait_for_the_broker(job, monkeypatch):
    answered, seen = threading.Event(), []
    monkeypatch.setattr("lms.celery.send", lambda *_: seen.append(answered.wait(10)))
    monkeypatch.setattr(sending, "_courier", None)
    sending.never_wait()
    sending.announce(job)
    answered.set()
    sending._courier.shutdown()
    assert seen == [True]
