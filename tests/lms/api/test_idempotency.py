from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from lms import registry
from lms.api import idempotency
from lms.api.groups import GroupList
from lms.models import Course
from lms.models.keys import StoredAnswer
from tests.helpers import api_for, blamed_fields

COURSE = "/api/v1/courses/german/"


def post(api, body, key="first", path="groups/"):
    return api.post(COURSE + path, body, headers={"Idempotency-Key": key})


def test_a_retry_gets_the_first_answer_even_after_the_course_is_archived(api, course):
    first = post(api, {"name": "7a", "note": 1})
    Course.objects.update(archived_at=timezone.now())
    again = post(api, {"note": 1, "name": "7a"})
    assert (again.status_code, again.content) == (201, first.content)
    assert again["Location"] == first["Location"]
    assert [each.get("Idempotent-Replayed") for each in (first, again)] == [None, "true"]


def test_a_key_serves_one_request_of_one_api_key(api, course):
    post(api, {"name": "7a"})
    for reply in post(api, {"name": "7b"}), post(api, {"name": "7a"}, path="learners/"):
        assert (reply.status_code, reply.json()["code"]) == (422, "idempotency_key_reused")
    assert post(api_for(course), {"name": "7b"}).status_code == 201
    assert course.groups.count() == 2


def test_a_refusal_does_not_use_the_key_up(api):
    assert blamed_fields(post(api, {})) == ["name"]
    assert post(api, {"name": "7a"}).status_code == 201


@pytest.mark.parametrize("key", ["", "k" * 256, "schlüssel"])
def test_an_unusable_key_is_refused(api, key):
    assert blamed_fields(post(api, {"name": "7a"}, key)) == ["Idempotency-Key"]


def test_dying_between_the_effect_and_its_record_leaves_neither(api, course, monkeypatch):
    def die():
        assert course.groups.exists()
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(idempotency, "JSONRenderer", die)
        with pytest.raises(SystemExit):
            post(api, {"name": "7a"})
    assert not course.groups.exists()
    assert post(api, {"name": "7a"}).status_code == 201


def test_twins_prepare_outside_any_transaction_and_act_once(transactional_db, api, monkeypatch):
    together, in_transaction = Barrier(3, timeout=30), []

    def prepare(view, request):
        in_transaction.append(connection.in_atomic_block)
        together.wait()

    def send(client):
        try:
            return post(client, {"name": "7a"})
        finally:
            connection.close()

    monkeypatch.setattr(GroupList, "prepare", prepare)
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(send, [deepcopy(api) for _ in range(3)]))
    assert {(reply.status_code, reply.content) for reply in replies} == {(201, replies[0].content)}
    assert sum("Idempotent-Replayed" in reply for reply in replies) == 2
    assert in_transaction == [False] * 3


def test_forgetting_leaves_no_personal_text_and_still_stops_a_retry(api, course):
    request = {"id": "u17", "name": "Private Name"}, "enrol-u17", "learners/"
    post(api, *request)
    course.learners.all().delete()
    idempotency.forget_answers(course)
    kept = str(StoredAnswer.objects.values().get())
    assert "u17" not in kept
    assert "Private" not in kept
    again = post(api, *request)
    assert (again.status_code, again.json()["code"]) == (409, "answer_erased")
    assert not course.learners.exists()


def test_answers_are_swept_when_their_time_is_up(api):
    post(api, {"name": "7a"}, "old")
    StoredAnswer.objects.update(created_at=timezone.now() - idempotency.KEPT_FOR)
    post(api, {"name": "7b"}, "new")
    registry.call(registry.Hook.SWEEP)
    assert post(api, {"name": "7c"}, "old").status_code == 201
    assert post(api, {"name": "7d"}, "new").status_code == 422
