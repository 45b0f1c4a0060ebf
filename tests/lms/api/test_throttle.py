import sqlite3
import time
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.exceptions import Throttled

from lms.api import usage
from lms.models import ApiKey
from tests.helpers import api_for

COURSE = "/api/v1/courses/german/"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=6000 + 15, time=lambda: clock.now)
    monkeypatch.setattr(usage, "time", clock)
    return clock


def admitted(process, key):
    with suppress(Throttled):
        process.admit(ApiKey.objects.get(pk=key.pk))
        return True
    return False


def test_a_key_over_its_limit_is_told_when_to_come_back(api, course, settings, clock):
    settings.API_REQUESTS_PER_MINUTE = 2
    *served, refused = (api.get(COURSE) for _ in range(3))
    assert [reply.status_code for reply in served] == [200, 200]
    assert (refused.status_code, refused.json()["code"]) == (429, "throttled")
    assert refused["Retry-After"] == "45"
    assert api_for(course).get(COURSE).status_code == 200
    clock.now += 45
    assert api.get(COURSE).status_code == 200


def test_a_limit_of_zero_is_no_limit(api, settings):
    settings.API_REQUESTS_PER_MINUTE = 0
    assert api.get(COURSE).status_code == 200


def test_processes_share_one_limit_to_within_half_a_percent_each(api, settings, clock):
    settings.API_REQUESTS_PER_MINUTE = 600
    processes = [usage.Throttle() for _ in range(4)]
    served = sum(admitted(process, api.key) for _ in range(160) for process in processes)
    assert 600 <= served <= 600 + 4 * 3


def test_a_host_whose_clock_lags_does_not_restart_the_count(api, settings, clock):
    settings.API_REQUESTS_PER_MINUTE = 3
    ahead, behind = usage.Throttle(), usage.Throttle()
    served = []
    for process, clock.now in [(ahead, 6061), (behind, 6059)] * 2:
        served.append(admitted(process, api.key))
    assert served == [True, True, True, False]


def test_an_ordinary_request_writes_nothing(course):
    api = api_for(course, last_used_at=None)
    api.get(COURSE)
    with CaptureQueriesContext(connection) as queries:
        api.get(COURSE)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert ApiKey.objects.get().last_used_at


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one lock for all rows.")
def test_reads_go_on_and_are_counted_while_an_import_holds_the_lock(
    transactional_db, course, settings, clock
):
    settings.API_REQUESTS_PER_MINUTE = 3
    api = api_for(course, last_used_at=None)
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as importer:
        importer.execute("BEGIN IMMEDIATE")
        began = time.monotonic()
        assert [api.get(COURSE).status_code for _ in range(2)] == [200, 200]
        assert time.monotonic() - began < 15  # Each would wait 30 seconds for the lock.
    assert [api.get(COURSE).status_code for _ in range(2)] == [200, 429]
    assert ApiKey.objects.get().counted_requests == 3
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (30_000,)
