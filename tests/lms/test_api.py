import pytest
from django.core.management import CommandError
from django.test import Client

from lms.models import Course
from tests.helpers import command

LEARNERS = "/api/v1/courses/german/learners/"


def test_learners_are_enrolled_under_the_lmss_ids_and_listed_in_pages(api):
    for number in range(3):
        assert api.post(LEARNERS, {"id": f"u{number}@school.example"}).status_code == 201
    first = api.get(LEARNERS, {"limit": 2}).json()
    last = api.get(first["next"]).json()
    assert last == {
        "results": [
            {"id": "u2@school.example", "name": "", "first_language": "", "simulated": False}
        ],
        "next": None,
    }


def test_a_first_language_is_recorded_at_enrolment_or_later(api):
    assert api.post(LEARNERS, {"id": "u1", "first_language": "Thai"}).json()["first_language"]
    api.patch(f"{LEARNERS}u1/", {"id": "u2", "first_language": "Lao"})
    assert api.get(f"{LEARNERS}u1/").json()["first_language"] == "Lao"


@pytest.mark.parametrize("learner_id", ["l1", "", "a/b", "..", "a\0", None, ["x"]])
def test_a_taken_or_unusable_id_is_refused_by_name(api, learner, learner_id):
    reply = api.post(LEARNERS, {"id": learner_id})
    assert (reply.status_code, list(reply.json())) == (400, ["code", "detail", "id"])


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 400), ("[" * 100_000, 400), (" " * 2**22, 413)],
    ids=["broken", "deep", "huge"],
)
def test_a_broken_or_huge_body_is_refused(api, body, status):
    assert api.post(LEARNERS, body, content_type="application/json").status_code == status


def test_a_made_up_cursor_is_not_found(api):
    assert api.get(LEARNERS, {"cursor": "cD1hYmM="}).status_code == 400


def test_an_untrained_course_says_so(api, learner, sentence):
    for url in (f"{LEARNERS}l1/predictions/", "/api/v1/courses/german/clusters/"):
        body = api.get(url).json()
        assert body["model_version"] is None
        assert "No model" in body["note"]


def test_the_schema_is_valid_and_its_browser_loads_nothing_from_outside():
    assert "/courses/{slug}/learners/{id}/predictions/" in command(
        "spectacular", "--validate", "--fail-on-warn"
    )
    assert Client().get("/api/v1/schema/").status_code == 200
    assert "https://" not in Client().get("/api/v1/docs/").text


def test_the_health_check_needs_no_key():
    assert Client().get("/healthz").status_code == 200


def test_create_course_checks_its_input(db):
    command("create_course", "spanish", "--language=es")
    for arguments, message in [
        (["spanish", "--language=es"], "exists"),
        (["x", "--language=German"], "code"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("create_course", *arguments)
    assert Course.objects.get().language == "es"
