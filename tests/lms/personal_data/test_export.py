import json
from base64 import b64decode

from django.apps import apps
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from comprehension import personal_data as comprehension
from essays import personal_data as essays
from lms.lti.launching.members import Member, admit
from lms.lti.models.launches import Context, Person, Role
from lms.models import Learner
from lms.personal_data import exporting
from tests.comprehension.insights.playing import play_through
from tests.essays.marking.desk import score
from tests.helpers import api_for, new_user, signed_in

URL = "/api/v1/courses/german/learners/sub-wombat/export/"


def test_every_table_that_leads_to_a_learner_is_exported_or_listed_as_derived():
    personal, size = {Learner, Person}, 0
    while len(personal) > size:
        size = len(personal)
        personal |= {
            model
            for model in apps.get_models(include_auto_created=True)
            if any(field.related_model in personal for field in model._meta.concrete_fields)
        }
    tables = [table for app in (exporting, comprehension, essays) for table in app.TABLES.values()]
    exported = {model for table in tables for model in table.models()}
    assert personal - exported == {*comprehension.DERIVED, *essays.DERIVED}


def test_the_export_holds_all_their_work_and_nothing_of_a_classmate(api, busy):
    learner, _ = busy("wombat"), busy("numbat")
    score(learner.essays.get(), 11.5)
    reply = api.get(URL)
    found = reply.json()

    assert "numbat" not in reply.text
    assert reply["Cache-Control"] == "no-store"
    assert found["learner"]["email"] == "wombat@school.example"
    assert found["groups"] == [{"name": "9a"}]
    assert found["aliases"] == [{"kind": "canvas", "value": "wombat"}]
    assert found["lms_identities"][0]["subject"] == "sub-wombat"
    assert [grade["score"] for grade in found["lms_grades"]] == [13]
    assert "wombat" in [guess["typed"] for guess in found["hits"][0]["submissions"][0]["guesses"]]
    assert found["readings"][0]["clicks"][0]["foreign"] == "kalte"
    assert found["drafts"][0]["text"] == "A draft on the wombat."
    [essay] = found["essays"]
    assert b64decode(essay["versions"][0]["file"]["base64"]).decode() == essay["text"]
    assert [essay[part]["value"] for part in ("mark", "release", "score")] == [13, 13, 11.5]
    assert [act["marks"] for act in found["log"]] == ["no mark → 13", "13"]


def test_it_holds_nothing_that_opens_a_door_or_tells_of_another_course(
    api, busy, lms_course, other_course
):
    learner = busy("wombat")
    elsewhere = Context.objects.create(
        deployment=lms_course.deployment, external_id="2", course=other_course
    )
    admit(elsewhere, [Member("sub-wombat", Role.LEARNER)])
    text = api.get(URL).text
    for hidden in (learner.user.password, learner.invitations.get().token, other_course.slug):
        assert hidden not in text


def test_more_work_costs_no_more_queries(busy, sentence):
    learner = busy("wombat")

    def queries():
        with CaptureQueriesContext(connection) as made:
            exporting.export(learner, None)
        return len(made)

    queries()
    before = queries()
    play_through(learner, sentence)
    assert queries() == before


def test_a_read_key_exports_from_an_archive_and_another_courses_key_cannot(course, other_course):
    course.learners.create(external_id="sub-wombat")
    course.archived_at = timezone.now()
    course.save()
    assert api_for(course, is_read_only=True).get(URL).json()["account"] is None
    assert api_for(other_course).get(URL).status_code == 404


def test_staff_download_it_if_they_may_read_learners_work(learner, staff):
    url = f"/admin/lms/learner/{learner.pk}/export/"
    assert url in signed_in(staff).get(f"/admin/lms/learner/{learner.pk}/change/").text
    reply = signed_in(staff).get(url)
    assert reply["Content-Disposition"] == 'attachment; filename="german-l1.json"'
    assert json.loads(reply.content)["learner"]["name"] == "Learner One"

    clerk = new_user("clerk", is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="view_learner"))
    assert signed_in(clerk).get(url).status_code == 403
