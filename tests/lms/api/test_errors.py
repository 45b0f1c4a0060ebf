import pytest
from django.test import Client

from lms.api.learners import LearnerList
from tests.helpers import blamed_fields

LEARNERS = "/api/v1/courses/german/learners/"
JSON = "application/json"


def told(reply):
    assert reply["Content-Type"] == JSON
    assert isinstance(reply.json()["detail"], str)
    return reply.status_code, reply.json()["code"]


@pytest.mark.parametrize(
    "path",
    ["/api/", "/api/v2/courses/", f"{LEARNERS}nobody/", f"{LEARNERS}a%00/", f"{LEARNERS}a/b"],
)
def test_what_is_not_there_is_not_found(api, path):
    assert told(api.get(path)) == told(api.patch(path)) == (404, "not_found")


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ("{", JSON, (400, "parse_error")),
        (b'{"id": "\xff"}', JSON, (400, "parse_error")),
        ('{"id": NaN}', JSON, (400, "parse_error")),
        ("[" * 100_000, JSON, (400, "parse_error")),
        ('{"a":' * 30 + "1" + "}" * 30, JSON, (400, "parse_error")),
        ("null", JSON, (400, "invalid")),
        (" " * 2**22, JSON, (413, "too_large")),
        ("id=u1", "application/x-www-form-urlencoded", (415, "unsupported_media_type")),
    ],
    ids=["broken", "not UTF-8", "NaN", "endless", "deep", "null", "huge", "a form"],
)
def test_a_body_that_cannot_be_read_is_refused(api, body, kind, expected):
    assert told(api.post(LEARNERS, body, content_type=kind)) == expected


@pytest.mark.parametrize("value", [r'"\u0000"', r'"\ud800"', r'{"\ud800": 1}', "1e999"])
def test_what_no_database_can_store_is_refused_in_any_field(api, value):
    body = f'{{"id": "u1", "extra": [{value}]}}'
    assert blamed_fields(api.post(LEARNERS, body, content_type=JSON)) == ["extra.0"]


@pytest.mark.parametrize(
    "query",
    [
        "cursor=cD1hYmM=",
        "cursor=%E2%82%AC",
        "limit=0",
        "limit=many",
        "active=perhaps",
        "active=",
        "active=true&active=false",
        "status=gone",
        "email=%00",
        f"group={2**63}",
        "updated_since=yesterday",
        "updated_since=0001-01-01T00:00:00%2B14:00",
    ],
)
def test_a_query_that_makes_no_sense_is_refused_by_name(api, query):
    assert blamed_fields(api.get(f"{LEARNERS}?{query}")) == [query.partition("=")[0]]


def test_a_limit_above_the_largest_page_gives_that_page(api):
    assert api.get(LEARNERS, {"limit": "9" * 5000}).status_code == 200


def test_an_error_has_both_a_sentence_and_its_fields(api):
    assert api.post(LEARNERS, {"email": "none"}).json() == {
        "code": "invalid",
        "detail": "id: This field is required. (And 1 more.)",
        "id": ["This field is required."],
        "email": ["Enter a valid email address."],
    }


def test_a_wrong_method_or_header_has_the_same_shape(api):
    assert told(refused := api.delete(LEARNERS)) == (405, "method_not_allowed")
    assert refused["Allow"] == api.options(LEARNERS)["Allow"] == "GET, POST, HEAD, OPTIONS"
    assert told(api.get(LEARNERS, headers={"Accept": "text/csv"})) == (406, "not_acceptable")
    assert told(api.get(LEARNERS, headers={"Host": "other.example"})) == (400, "bad_request")
    assert told(api.get(f"{LEARNERS}?{'a&' * 2000}")) == (400, "bad_request")


def test_a_fault_is_logged_once_and_not_described_to_the_caller(api, monkeypatch, caplog):
    monkeypatch.setattr(LearnerList, "list", lambda *_, **__: 1 / 0)
    api.raise_request_exception = False
    assert told(reply := api.get(LEARNERS)) == (500, "server_error")
    assert "division" not in reply.text
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]


def test_pages_keep_their_own_errors_and_the_health_check_needs_no_key(db):
    assert Client().get("/nowhere/")["Content-Type"].startswith("text/html")
    assert Client().get("/healthz").status_code == 200
