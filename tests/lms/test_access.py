import re

import pytest
from django.test import Client
from rest_framework.test import APIClient

from comprehension import play
from essays.models import Essay
from essays.writing.handing_in import hand_in
from lms.models import ApiKey
from tests.helpers import api_for, command, signed_in

API = "/api/v1/courses/german/"


@pytest.fixture
def rows(learner, sentence, assignment):
    essay = hand_in(Essay(assignment=assignment, learner=learner, text="My trip."))
    return {"essay": essay.pk, "hit": play.start_hit(learner).pk}


@pytest.mark.parametrize(
    ("path", "for_instructor", "for_learner"),
    [
        ("", 200, 302),
        ("learners/l1/", 200, 404),
        ("essays/{essay}/", 200, 404),
        ("play/{hit}/", 404, 200),
    ],
)
def test_pages(rows, instructor, learner, outsider, path, for_instructor, for_learner):
    url = "/courses/german/" + path.format(**rows)
    assert Client().get(url).url.startswith("/accounts/login/")
    assert signed_in(outsider).get(url).status_code == 404
    assert signed_in(instructor).get(url).status_code == for_instructor
    assert signed_in(learner.user).get(url).status_code == for_learner


def test_another_courses_rows_are_not_reached_through_ones_own(rows, outsider, other_course):
    for path in ("learners/l1/", f"essays/{rows['essay']}/"):
        assert signed_in(outsider).get(f"/courses/french/{path}").status_code == 404
        assert api_for(other_course).get(f"/api/v1/courses/french/{path}").status_code == 404
    body = {"hit": rows["hit"], "round": 1, "guesses": []}
    assert "hit" in api_for(other_course).post("/api/v1/courses/french/submissions/", body).json()


def test_an_instructor_is_not_staff_and_sees_only_their_courses(instructor, other_course):
    assert signed_in(instructor).get("/admin/").status_code == 302
    home = signed_in(instructor).get("/").text
    assert "German 1" in home
    assert "French 1" not in home


@pytest.mark.parametrize(
    "path",
    [
        *("", "learners/", "learners/l1/", "learners/l1/predictions/", "clusters/", "sentences/"),
        *("hits/", "hits/{hit}/", "submissions/", "scales/", "assignments/"),
        *("assignments/journey/", "assignments/journey/ranking/", "essays/", "essays/{essay}/"),
    ],
)
def test_the_api_answers_only_the_courses_own_key(rows, api, other_course, instructor, path):
    url = API + path.format(**rows)
    assert api.get(url).status_code == 200
    assert APIClient().get(url).status_code == signed_in(instructor).get(url).status_code == 401
    assert api_for(other_course).get(url).status_code == 404
    assert api_for(other_course).post(url, {}).status_code in (404, 405)
    assert api_for(other_course).patch(url, {}).status_code in (404, 405)


def test_a_key_is_stored_as_a_hash_lists_its_courses_and_can_be_revoked(
    course, other_course, staff
):
    secret = command("create_api_key", "Moodle", "--course=german").strip()
    assert secret not in str(list(ApiKey.objects.values()))
    client = APIClient(headers={"Authorization": f"Bearer {secret}"})
    assert [row["slug"] for row in client.get("/api/v1/courses/").json()["results"]] == ["german"]

    form = {"action": "revoke", "_selected_action": ApiKey.objects.get().pk}
    signed_in(staff).post("/admin/lms/apikey/", form)
    assert client.get("/api/v1/courses/").status_code == 401


def test_the_admin_shows_a_new_key_once(course, staff):
    client = signed_in(staff)
    page = client.post("/admin/lms/apikey/add/", {"name": "Canvas", "courses": course.pk}).text
    secret = re.search(r"lg_[\w-]{43}", page)[0]
    key = ApiKey.objects.find(secret)
    assert list(key.courses.all()) == [course]
    assert secret not in client.get(f"/admin/lms/apikey/{key.pk}/change/").text
