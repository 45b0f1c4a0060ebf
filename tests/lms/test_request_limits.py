from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler

from lms import request_limits
from tests.helpers import signed_in

MB = 2**20
WRITE = "/courses/german/write/journey/"
ROSTER = "/courses/german/people/roster/"
FORM = "application/x-www-form-urlencoded"


class Unread:
    def read(self, *size):
        raise AssertionError("The body was read.")

    readline = read


def declaring(client, size, url=ROSTER, content_type="multipart/form-data; boundary=b"):
    sent = {"CONTENT_LENGTH": str(size), "CONTENT_TYPE": content_type, "wsgi.input": Unread()}
    return client.request(REQUEST_METHOD="POST", PATH_INFO=url, **sent)


def upload(client):
    return client.post(ROSTER, {"kind": "roster", "file": SimpleUploadedFile("a.csv", b"Name\nA")})


@pytest.fixture
def clock(settings, monkeypatch):
    settings.POSTS_PER_MINUTE = 20
    clock = SimpleNamespace(now=6015, time=lambda: clock.now)
    monkeypatch.setattr(request_limits, "time", clock)
    return clock


def test_a_body_that_is_too_large_is_refused_unread(client, learner, instructor):
    for reply, limit in [
        (declaring(client, 51 * MB), "50 MB"),
        (declaring(client, 3 * MB, "/lti/launch/", FORM), "2.5 MB"),
        (declaring(signed_in(learner.user), 51 * MB), "50 MB"),
        (declaring(signed_in(instructor), 251 * MB), "250 MB"),
    ]:
        assert reply.status_code == 413
        assert f"At most {limit}" in reply.text


def test_a_teacher_may_send_more_than_others(instructor, monkeypatch):
    monkeypatch.setattr(request_limits, "MOST_BYTES", 10)
    assert upload(signed_in(instructor)).status_code == 302


def test_someone_signed_out_gets_their_text_back_and_their_file_is_never_stored(
    client, assignment, monkeypatch
):
    monkeypatch.setattr(TemporaryFileUploadHandler, "new_file", lambda *_: pytest.fail("Stored"))
    file = SimpleUploadedFile("essay.txt", bytes(3 * MB))
    assert "My journey" in client.post(WRITE, {"file": file, "text": "My journey"}).text


def test_a_persons_changes_are_counted_by_the_minute_and_apart_from_others(
    client, clock, learner, instructor
):
    client.force_login(learner.user)
    assert 429 not in {client.post("/").status_code for _ in range(20)}
    refused = client.post("/")
    assert (refused.status_code, refused["Retry-After"]) == (429, "45")
    assert "at most 20 changes a minute" in refused.text
    assert client.get("/", follow=True).status_code == 200
    clock.now += 45
    assert 429 not in {client.post("/").status_code for _ in range(20)}
    client.force_login(instructor)
    assert client.post("/").status_code != 429


def test_files_have_a_lower_rate_of_their_own(clock, instructor):
    client = signed_in(instructor)
    assert [upload(client).status_code for _ in range(2)] == [302, 429]
    assert client.post(ROSTER).status_code == 200
