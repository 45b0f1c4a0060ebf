import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone
from rest_framework.test import APIClient

from lms.models import ApiKey, Course
from tests.helpers import api_for, blamed_fields, command, signed_in

COURSES = "/api/v1/courses/"
LEARNERS = f"{COURSES}german/learners/"
SPANISH = {"slug": "spanish", "title": "Spanish 1", "language": "es"}


def told(reply):
    return reply.status_code, reply.json()["code"]


def test_a_key_that_is_missing_revoked_or_expired_gets_401(course):
    now = timezone.now()
    assert api_for(course, expires_at=now + timedelta(minutes=1)).get(LEARNERS).status_code == 200
    assert told(APIClient().get(LEARNERS)) == (401, "not_authenticated")
    assert told(api_for(course, revoked_at=now).get(LEARNERS)) == (401, "invalid_key")
    assert told(api_for(course, expires_at=now).get(LEARNERS)) == (401, "expired_key")


def test_a_read_key_cannot_write_and_an_outsider_is_not_told_so(course, other_course, learner):
    reader = api_for(course, is_read_only=True)
    assert reader.get(LEARNERS).status_code == 200
    assert told(reader.post(LEARNERS, {"id": "u1"})) == (403, "read_only_key")
    assert told(reader.patch(f"{LEARNERS}l1/", {"name": "X"})) == (403, "read_only_key")
    assert told(reader.post(f"{COURSES}french/learners/", {"id": "u1"})) == (404, "not_found")
    assert course.learners.get().name == "Learner One"


def test_an_archive_is_read_but_changed_only_by_an_erasure(api, learner):
    Course.objects.update(archived_at=timezone.now())
    assert api.get(LEARNERS).status_code == 200
    assert told(api.post(LEARNERS, {"id": "u1"})) == (409, "archived")
    assert told(api.patch(f"{COURSES}german/", {"title": "X"})) == (409, "archived")
    assert api.get(COURSES, {"archived": "false"}).json()["results"] == []
    assert len(api.get(COURSES, {"archived": "true"}).json()["results"]) == 1
    assert api.post(f"{LEARNERS}l1/erasure/").status_code == 202


def test_only_a_key_that_may_creates_a_course_which_joins_its_courses_alone(api):
    assert told(api.post(COURSES, SPANISH)) == (403, "not_permitted")
    maker = api_for(may_create_courses=True)
    made = maker.post(COURSES, SPANISH)
    assert maker.get(COURSES).json()["results"] == [made.json()]
    assert api.get(made["Location"]).status_code == 404
    assert blamed_fields(maker.post(COURSES, SPANISH | {"slug": "german"})) == ["slug"]
    assert maker.get(LEARNERS).status_code == 404


def test_a_course_changes_but_not_its_slug_nor_the_language_of_its_texts(api, sentence):
    url = f"{COURSES}german/"
    shown = api.patch(url, {"slug": "x", "time_zone": "Europe/Berlin"}).json()
    assert (shown["slug"], shown["title"], shown["time_zone"][:6]) == (
        "german",
        "German 1",
        "Europe",
    )
    assert blamed_fields(api.patch(url, {"language": "fr"})) == ["language"]
    assert blamed_fields(api.patch(url, {"time_zone": "Mars"})) == ["time_zone"]


def test_the_command_makes_a_lasting_write_key_unless_told_otherwise(course):
    command("create_api_key", "plain", "--course=german")
    command("create_api_key", "reports", "--course=german", "--read-only", "--expires-in=30")
    command("create_api_key", "sync", "--may-create-courses")
    plain, reports, sync = ApiKey.objects.order_by("pk")
    assert (plain.is_read_only, plain.may_create_courses, plain.expires_at) == (False, False, None)
    assert reports.is_read_only
    assert (reports.expires_at - timezone.now()).days == 29
    assert sync.may_create_courses
    for options, why in [([], "--course"), (["--read-only", "--may-create-courses"], "read key")]:
        with pytest.raises(CommandError, match=why):
            command("create_api_key", "useless", *options)


def test_staff_make_a_read_key_see_its_use_and_let_it_write(staff, course):
    admin, keys = signed_in(staff), "/admin/lms/apikey/"
    assert "Choose a course" in admin.post(f"{keys}add/", {"name": "Reports"}).text
    form = {"name": "Reports", "courses": [course.pk]}
    page = admin.post(f"{keys}add/", form | {"is_read_only": "on"}).text
    api = APIClient(headers={"Authorization": "Bearer " + re.search(r"lg_[\w-]{43}", page)[0]})
    assert api.post(LEARNERS, {"id": "u1"}).status_code == 403
    key = ApiKey.objects.get()
    assert key.last_used_at
    assert "Working" in admin.get(keys).text
    admin.post(f"{keys}{key.pk}/change/", form)
    assert api.post(LEARNERS, {"id": "u1"}).status_code == 201


def test_a_key_given_only_a_date_expires_as_that_day_begins(staff, course):
    form = {"name": "Reports", "courses": [course.pk], "expires_at_0": "2099-02-01"}
    signed_in(staff).post("/admin/lms/apikey/add/", form)
    assert timezone.localtime(ApiKey.objects.get().expires_at).ctime() == "Sun Feb  1 00:00:00 2099"


def test_create_course_checks_its_input(db):
    command("create_course", "spanish", "--language=es")
    for arguments, message in [
        (["spanish", "--language=es"], "exists"),
        (["x", "--language=German"], "code"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("create_course", *arguments)
    assert Course.objects.get().language == "es"
