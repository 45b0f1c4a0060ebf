"""Faults that quote something private, and what the site's own log then says."""

import io
import logging
import re

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from lms import jobs, registry
from lms.celery import run_job
from lms.people.invitations import invite_class

PRIVATE = "marmalade"


def misread(job=None, report=None):
    try:
        int(PRIVATE)
    except ValueError as error:
        raise KeyError(PRIVATE) from error


def store_twice(job, report):
    return lambda: [User.objects.create(username=PRIVATE) for _ in range(2)]


def download(job, report):
    raise OSError(f"No reply from https://me:{PRIVATE}@models.example/a?token={PRIVATE}")


def succeed(job, report):
    return lambda: None


@pytest.fixture
def log():
    """What goes to standard error."""
    (handler,) = [each for each in logging.getLogger().handlers if each.name == "stderr"]
    usual = handler.setStream(stream := io.StringIO())
    yield stream.getvalue
    handler.setStream(usual)
    assert PRIVATE not in stream.getvalue()


@pytest.fixture
def run(course, monkeypatch):
    def run(work):
        kind = registry.JobKind(f"{__name__}.{work.__name__}", "scoring")
        monkeypatch.setitem(registry.JOBS, "trial", kind)
        job = jobs.enqueue("trial", course, send=False)
        jobs.run(job.pk)
        job.refresh_from_db()
        return job

    return run


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (misread, "KeyError in test_logs.py, line"),
        (store_twice, "IntegrityError"),
        (download, "No reply from https://***@models.example/a?***"),
    ],
)
def test_a_job_that_fails_says_where_but_not_on_what(run, log, work, cause):
    job = run(work)
    assert job.error.startswith(cause)
    assert PRIVATE not in job.error
    assert re.search(rf"^\d{{4}}-\S+Z WARNING lms\.\S+ {job} failed", log(), re.MULTILINE)


def test_a_jobs_success_is_logged(run, log, caplog, django_capture_on_commit_callbacks):
    with caplog.at_level("INFO", "lms"), django_capture_on_commit_callbacks(execute=True):
        job = run(succeed)
    assert f"{job} succeeded after" in log()


def test_a_server_error_gives_its_route_and_traceback_but_no_token(course, log, monkeypatch):
    token = invite_class(course, None, days=1, places=1).token
    monkeypatch.setattr("lms.people.joining.why_closed", misread)
    Client(raise_request_exception=False).post(f"/join/{token}/?q={PRIVATE}", {"name": PRIVATE})
    assert "500 POST /join/<slug:token>/" in log()
    assert "int(PRIVATE)\n" in log()
    assert "ValueError in test_logs.py" in log()
    assert token not in log()


def test_celery_and_django_do_not_repeat_an_error_in_their_own_words(
    db, log, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(jobs, "run", misread)
    run_job.apply([1])
    with django_capture_on_commit_callbacks(execute=True):
        transaction.on_commit(misread, robust=True)
    assert "raised unexpected: KeyError in" in log()
    assert "in on_commit() (KeyError in" in log()


@pytest.mark.parametrize(
    "message",
    [
        f"Cannot connect to redis://:{PRIVATE}@broker:6379/0",
        f"Cannot connect to postgres://me:p@{PRIVATE}@database/lingauge",
        f"Error handling request GET /lti/register/?registration_token={PRIVATE}",
        f"Error handling request GET /join/{PRIVATE}/",
        f"Invalid request from ip=127.0.0.1: Invalid HTTP request line: 'I like {PRIVATE}'",
        f"Sent Bearer lg_{PRIVATE * 4}\nand eyJhbGci.{PRIVATE}.signature",
    ],
)
def test_a_librarys_message_loses_its_secrets_and_stays_one_line(log, message):
    logging.getLogger("gunicorn.error").error(message)
    (line,) = log().splitlines()
    assert message[:10] in line


def test_a_lockout_is_logged_without_what_was_typed(db, log):
    for _ in range(12):
        Client().post("/accounts/login/", {"username": PRIVATE, "password": PRIVATE})
    assert log().count("Locked out") == 1
    assert "Address: 127.0.0.1" in log()
