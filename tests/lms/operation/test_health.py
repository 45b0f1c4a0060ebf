import threading
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from lms import schema
from lms.health import checks, workers
from lms.models.workers import Worker
from lms.registry import WORKERS
from tests.helpers import signed_in


def ask(path):
    reply = Client(headers={"Host": "192.0.2.7:8000", "X-Forwarded-Proto": "http"}).get(path)
    return reply.status_code, reply.text.strip()


def refuse(*arguments):
    raise OperationalError("connection refused")


@pytest.fixture
def replace(monkeypatch):
    """Gives a check another way to look. None remembers an earlier test."""

    def replace(name, look):
        monkeypatch.setattr(checks, name, checks.Check(f"The {name}", look))

    replace("database", checks._look_at_database)
    replace("broker", checks._look_at_broker)
    replace("workforce", lambda: "")
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 60)  # Other tests may keep the cores busy.
    return replace


def test_liveness_needs_no_database_no_name_and_no_https():
    assert ask("/healthz") == (200, "ok")


def test_a_host_is_ready_only_once_the_database_is_migrated(db, replace, monkeypatch, caplog):
    assert ask("/readyz") == (200, "ok")
    monkeypatch.setattr(schema, "newest_migrations", lambda: {("lms", "9999_to_come")})
    replace("database", checks._look_at_database)
    assert ask("/readyz") == ask("/readyz") == (503, "unavailable")
    assert caplog.messages == ["The database has not been migrated to this release."]


def test_a_broker_that_is_down_leaves_the_host_in_service(staff, replace):
    replace("broker", refuse)
    assert ask("/readyz") == (200, "degraded")
    assert "The broker cannot be reached" in signed_in(staff).get("/admin/").text


def test_probes_neither_wait_for_a_database_that_hangs_nor_pile_up(replace, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 0.1)
    replace("database", lambda: over.wait() and "")
    threads = threading.active_count()
    assert {ask("/readyz") for _ in range(20)} == {(503, "unavailable")}
    assert threading.active_count() <= threads + 3
    over.set()


def test_staff_see_which_workers_are_missing(staff, replace, settings):
    admin = signed_in(staff)
    assert "No worker is running, so" in admin.get("/admin/").text
    for role, queues in WORKERS.items():
        workers.report(f"{role}@one", queues)
    assert "No worker" not in admin.get("/admin/").text
    Worker.objects.filter(name="lms@one").update(seen_at=timezone.now() - timedelta(minutes=2))
    assert "whose jobs wait: lms." in admin.get("/admin/").text
    settings.SECRET_KEY = "another host's"
    assert "scoring@one has another" in workers.troubles()[-1]


def test_an_outage_is_a_503_as_a_page_and_in_the_apis_shape(instructor, api):
    teacher = signed_in(instructor)
    teacher.raise_request_exception = api.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        pages = [teacher.get("/"), teacher.post("/courses/german/settings/")]
        reply = api.get("/api/v1/courses/")
    assert {(each.status_code, each["Retry-After"]) for each in [*pages, reply]} == {(503, "10")}
    assert all("Try again in a moment" in page.text for page in pages)
    assert reply.json()["code"] == "unavailable"


def test_a_mistake_in_a_query_is_no_outage(api):
    def mistake(execute, sql, values, *details):
        return execute("SELECT * FROM nowhere", None, *details)

    api.raise_request_exception = False
    with connection.execute_wrapper(mistake):
        assert api.get("/api/v1/courses/").status_code == 500
