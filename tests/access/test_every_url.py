"""Every URL of the site and the API, with every method, as every kind of caller."""

import re
from collections import defaultdict
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from tests.access.school import furnish
from tests.access.table import ENROLLED, EVERYONE, KEYS, LIVE_KEYS, OTHER_REFUSALS, PEOPLE, TABLE
from tests.helpers import api_for, new_user, signed_in

PARAMETER = re.compile(r"\(\?P<\w+>[^)]*\)|<[\w:]+>")
SIGN_IN = "sign in"


def routes(patterns=None, prefix="/"):
    """Each path, with `{}` for its parameters, and the methods to try."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + PARAMETER.sub("{}", str(each.pattern)).strip("^$")
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, path)
        elif view := getattr(each.callback, "cls", None):
            yield path, [m for m in view().allowed_methods if m not in ("HEAD", "OPTIONS")]
        else:
            yield path, ["GET", "POST"]


def row_of(path):
    return "/admin/*" if path.startswith("/admin/") and path not in TABLE else path


def filled(path, values):
    return re.sub(r"([\w-]+)[/.]{}", lambda m: m[0].format(values.get(m[1], 1)), path)


def visit(client, method, url):
    """The status, and whether it tried to change anything. Whatever it did is undone."""
    statements = []

    def record(execute, sql, *details):
        statements.append(sql)
        return execute(sql, *details)

    form = urlencode({"writer": getattr(client, "writer", "")}), "application/x-www-form-urlencoded"
    cookies = client.cookies.output(header="", sep=";")
    with transaction.atomic(), connection.execute_wrapper(record):
        if url.startswith("/api/"):
            reply = client.generic(method, url, "{}", "application/json")
        else:
            reply = client.get(url) if method == "GET" else client.generic(method, url, *form)
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)  # Or the visit to "sign out" would last.
    is_sent_away = "/login/?next=" in reply.get("Location", "")
    changes = [sql for sql in statements if sql.startswith(("INSERT", "UPDATE", "DELETE"))]
    wrote = any("lti_failedlaunch" not in sql for sql in changes)
    return SIGN_IN if is_sent_away else reply.status_code, wrote


def refusal(path, actor):
    """How someone is turned away. An outsider never learns that the thing exists."""
    if path.startswith("/api/"):
        if actor not in LIVE_KEYS:
            return 401
        return 403 if actor in KEYS or "{}" not in path else 404
    if actor not in PEOPLE or path.startswith("/admin/"):
        return SIGN_IN
    return 404


@pytest.fixture
def classmate(course):
    return course.learners.create(external_id="l2", name="Learner Two", user=new_user("classmate"))


@pytest.fixture
def values(learner, classmate, instructor, sentence, assignment, tmp_path):
    return furnish(learner, classmate, instructor, sentence, assignment, tmp_path)


@pytest.fixture
def cast(course, other_course, learner, classmate, instructor, outsider, settings):
    settings.API_REQUESTS_PER_MINUTE = 0
    yesterday = timezone.now() - timedelta(days=1)
    return {
        "anonymous": Client(),
        "learner": signed_in(learner.user),
        "classmate": signed_in(classmate.user),
        "instructor": signed_in(instructor),
        "other instructor": signed_in(outsider),
        "write key": api_for(course, may_create_courses=True),
        "read key": api_for(course, is_read_only=True),
        "other key": api_for(other_course),
        "revoked key": api_for(course, revoked_at=yesterday),
        "expired key": api_for(course, expires_at=yesterday),
    }


def test_the_table_has_a_row_for_each_url_and_no_other():
    assert {row_of(path) for path, _ in routes()} == {row.split()[-1] for row in TABLE}


def test_each_url_admits_those_in_its_row_and_nobody_else(cast, values):
    assert cast.keys() == EVERYONE
    for name in ENROLLED:  # The editor's page gives its script a token to save drafts with.
        editor = cast[name].get("/courses/german/write/journey/").text
        cast[name].writer = re.search(r'name="writer" value="(.*?)"', editor)[1]
    faults = []
    for path, methods in routes():
        url, admitted = filled(path, values), defaultdict(list)
        for method in methods:
            allowed = TABLE.get(f"{method} {path}", TABLE[row_of(path)])
            for actor, client in cast.items():
                status, wrote = visit(client, method, url)
                if actor in allowed:
                    admitted[actor].append(status)
                elif wrote or status not in (refusal(path, actor), OTHER_REFUSALS.get(path), 405):
                    faults.append(f"{actor} got {status} from {method} {url}, {wrote=}")
        faults += [
            f"{actor} got only {statuses} from {url}"
            for actor, statuses in admitted.items()
            if {SIGN_IN, 401, 403, 404, 405}.issuperset(statuses)
        ]
    assert not faults, "\n".join(faults)


def test_no_row_is_reached_through_the_address_of_another_course(cast, values, outsider):
    french = outsider.courses_taught.get()
    french.learners.create(external_id="teacher", user=outsider)  # So learners' pages open too.
    faults = []
    for path, methods in routes():
        if "/courses/{}/" in path and path.count("{}") > 1:
            client = cast["other key" if path.startswith("/api/") else "other instructor"]
            url = filled(path, values | {"courses": french.slug})
            for method in methods:
                status, wrote = visit(client, method, url)
                if wrote or status not in (404, 405, OTHER_REFUSALS.get(path)):
                    faults.append(f"{method} {url} gave {status}, {wrote=}")
    assert not faults, "\n".join(faults)
