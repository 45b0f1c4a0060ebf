import gzip
import time
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.http import http_date

from lms.lti.platforms import hosts, scopes, transport
from lms.lti.platforms.calls import NotAllowed, NoToken, PassingFault, Refusal, call
from tests.lms.lti.connecting import connect
from tests.lms.lti.strict_gradebook import ITEMS_TYPE
from tests.lms.lti.strict_lms import ROSTER_TYPE
from tests.lms.lti.wire import Answer


def read_roster(platform, lms, **options):
    headers = {"Accept": ROSTER_TYPE}
    return call(platform, "GET", lms.roster_url(), scopes.ROSTER, headers=headers, **options)


def test_every_call_says_who_is_calling(lms, platform):
    lms.enrol("ada")
    assert read_roster(platform, lms).json()["members"][0]["user_id"] == "ada"
    assert [r.headers["User-Agent"] for r in lms.requests] == [transport.USER_AGENT] * 2


def test_tokens_are_kept_by_scope(lms, platform):
    for _ in range(2):
        read_roster(platform, lms)
        call(
            platform, "GET", lms.gradebook.url(), scopes.LINE_ITEMS, headers={"Accept": ITEMS_TYPE}
        )
    assert [r.form["scope"] for r in lms.seen("/token")] == [scopes.ROSTER, scopes.LINE_ITEMS]


def test_two_schools_at_one_token_url_never_share_a_token(lms, platform):
    read_roster(platform, lms)
    lms.client_id = "another-school"
    read_roster(connect(lms), lms)
    first, second = (r.headers["Authorization"] for r in lms.seen("/members"))
    assert first != second


def test_a_token_about_to_expire_is_not_used_again(lms, platform):
    lms.token_seconds = 30
    read_roster(platform, lms)
    read_roster(platform, lms)
    assert len(lms.seen("/token")) == len(lms.seen("/members")) == 2


def test_a_token_that_the_lms_forgot_is_renewed_once(lms, platform):
    read_roster(platform, lms)
    lms.tokens.clear()
    assert read_roster(platform, lms).status == 200
    lms.fail(401, path="/members")
    with pytest.raises(Refusal, match="401"):
        read_roster(platform, lms)
    assert len(lms.seen("/token")) == 3


def test_an_lms_may_want_another_audience(lms, platform):
    lms.audience = "https://tokens.lms.example"
    with pytest.raises(NoToken, match="invalid_client") as refusal:
        read_roster(platform, lms)
    assert refusal.value.status is None
    platform.token_audience = lms.audience
    assert read_roster(platform, lms).status == 200


@pytest.mark.parametrize("grant", [[], {}, {"access_token": 7}, {"access_token": "a\r\nb"}])
def test_a_grant_without_a_usable_token_is_a_refusal(lms, platform, grant):
    lms.fail(200, path="/token", body=grant)
    with pytest.raises(NoToken):
        read_roster(platform, lms)


@pytest.mark.parametrize("change", [{"approved_at": None}, {"is_enabled": False}])
def test_a_platform_not_in_use_is_never_called(db, lms, change):
    with pytest.raises(NotAllowed):
        read_roster(connect(lms, **change), lms)
    assert lms.requests == []


def test_another_host_is_called_only_once_staff_allow_it(lms, platform, new_lms):
    school = new_lms()
    school.tokens = lms.tokens
    with pytest.raises(NotAllowed, match=school.url):
        read_roster(platform, school)
    assert school.requests == lms.requests == []
    hosts.allow(platform.refused_hosts.get())
    platform.refresh_from_db()
    assert read_roster(platform, school).status == 200
    assert not platform.refused_hosts.exists()


def test_a_redirect_is_followed_only_on_the_same_host(lms, platform, new_lms):
    lms.fail(302, path="/members", times=1, headers={"Location": "/contexts/moved/members"})
    assert read_roster(platform, lms).json()["context"]["id"] == "moved"
    elsewhere = new_lms()
    for target in (elsewhere.roster_url(), lms.roster_url()):
        lms.recover()
        lms.fail(302, path="/members", headers={"Location": target})
        with pytest.raises(Refusal, match="redirected"):
            read_roster(platform, lms)
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("status", "body", "outcome"),
    [
        (500, b"", PassingFault),
        (429, b"", PassingFault),
        (403, b"403 Forbidden (Rate Limit Exceeded)", PassingFault),
        (403, b"", Refusal),
        (404, b"", Refusal),
        (422, b"Not a\0 student", Refusal),
    ],
)
def test_passing_faults_are_told_from_refusals(lms, platform, status, body, outcome):
    lms.fail(status, path="/members", body=body)
    with pytest.raises(outcome) as failure:
        read_roster(platform, lms)
    assert failure.value.status == status
    assert str(failure.value).isprintable()


def test_retry_after_is_read_in_both_forms_and_bounded(lms, platform):
    def wait_for(value):
        lms.fail(times=1, headers={"Retry-After": value})
        with pytest.raises(PassingFault) as fault:
            read_roster(platform, lms)
        return fault.value.retry_after

    assert wait_for("120") == timedelta(minutes=2)
    assert 590 < wait_for(http_date(timezone.now().timestamp() + 600)).seconds <= 600
    assert wait_for("9999999") == timedelta(days=1)
    assert wait_for("soon") is None


def test_a_broken_connection_is_a_passing_fault(lms, platform):
    lms.lose_reply(path="/members")
    with pytest.raises(PassingFault, match="broke off"):
        read_roster(platform, lms)


@pytest.mark.parametrize("start", [b"", b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_the_deadline_binds_an_lms_that_hangs_or_drips(lms, platform, start):
    def drip():
        yield start
        for _ in range(500):
            time.sleep(0.02)
            yield b"a" if start else b""

    read_roster(platform, lms)
    lms.interfere(lambda request: Answer(raw=drip()))
    began = time.monotonic()
    with pytest.raises(PassingFault, match="too long"):
        read_roster(platform, lms, seconds=0.2)
    assert time.monotonic() - began < 5


@pytest.mark.parametrize("status", [200, 302])
def test_a_reply_is_bounded_after_decompression(lms, platform, status):
    body = gzip.compress(bytes(transport.MOST_BYTES + 1), 1)
    headers = {"Content-Encoding": "gzip", "Location": "/keys"}
    lms.fail(status, path="/members", body=body, headers=headers)
    with pytest.raises(Refusal, match="larger than"):
        read_roster(platform, lms)
