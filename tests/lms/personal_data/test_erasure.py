"""What goes with a learner, with real models."""

import pytest
from django.contrib.admin.models import CHANGE, DELETION, LogEntry
from django.contrib.auth.models import Permission, User
from django.utils import timezone

from comprehension.apps import KIND
from essays.models import Essay, Score
from lms import training
from lms.lti.models.launches import Membership, Person
from lms.models import Job, Learner, ModelVersion, Predictor
from lms.models.acts import Act
from lms.models.imports import Upload, UploadedBytes
from lms.personal_data.erasure import erase
from lms.terms import start_new_term
from tests.comprehension.insights.playing import enrol, play_through
from tests.essays.classroom import write
from tests.helpers import ESSAYS, api_for, signed_in, work
from tests.lms.personal_data.stores import places_holding

API = "/api/v1/courses/german"
MARKER = "wombat"


def test_no_table_and_no_stored_model_keeps_a_word_of_theirs(
    api, course, busy, sentence, assignment, staff
):
    learner = busy(MARKER)
    for classmate in enrol(course, 7):
        for _ in range(3):
            play_through(classmate, sentence)
    classmates = [write(assignment, row["text"], row.number("score")) for row in ESSAYS[:6]]
    training.retrain(Predictor.objects.of(course, KIND), preset="paper", by=None)
    training.retrain(assignment.scale.predictor, by=None)
    work()
    for edited in (learner, learner.user, learner.essays.get()):
        LogEntry.objects.log_actions(staff.pk, [edited], CHANGE)
    upload = Upload.objects.create(course=course, user=staff, kind="roster", name="class.csv")
    UploadedBytes.objects.create(upload=upload, data=MARKER.encode())
    course.jobs.create(kind="import", state="failed", error=f"Row 2: {learner.external_id} left.")
    enrolment = {"id": f"sub-{MARKER}", "name": learner.name}
    Learner.objects.filter(pk=learner.pk).update(external_id="earlier")
    api.post(f"{API}/learners/", enrolment, format="json", headers={"Idempotency-Key": "1"})
    course.learners.get(external_id=enrolment["id"]).delete()
    Learner.objects.filter(pk=learner.pk).update(external_id=enrolment["id"])
    [weights] = api.get(f"{API}/learners/sub-{MARKER}/export/").json()["weights"]
    assert any(weights["own"].values())
    hidden = {"lms.ModelFile", "lms.StoredAnswer", "lms.Job", "admin.LogEntry", "auth.User"}
    assert hidden | {"essays.StoredAnalysis"} <= places_holding(MARKER)

    url = f"{API}/learners/sub-{MARKER}/erasure/"
    reply, retried = (api.post(url, headers={"Idempotency-Key": MARKER}) for _ in range(2))
    assert (reply.status_code, retried.json()) == (202, reply.json())
    assert places_holding(MARKER) == {"lms.ModelFile"}
    work()

    assert places_holding(MARKER) == set()
    job = Job.objects.get(pk=reply.json()["id"])
    assert [model["live_version"] for model in job.result["models"]] == [2, 2]
    assert [version.number for version in ModelVersion.objects.all()] == [2, 2]
    version = ModelVersion.objects.live_for(course, KIND)
    assert (version.preset, len(version.findings["personal"])) == ("paper", 7)
    assert Score.objects.filter(version__number=2).count() == len(classmates)


def test_an_earlier_terms_learner_is_erased_with_their_account(course, busy, staff):
    learner = busy(MARKER)
    start_new_term(course)
    signed_in(staff).post(f"/admin/lms/learner/{learner.pk}/delete/", {"post": "yes"})
    assert places_holding(MARKER) == set()


def test_an_earlier_term_is_scored_again_when_its_version_goes(course, assignment):
    gone, *rest = [write(assignment, row["text"], row.number("score")) for row in ESSAYS[:4]]
    training.retrain(assignment.scale.predictor, by=None)
    work()
    start_new_term(course)
    erase(gone.learner, None)
    work()
    assert dict(Score.objects.values_list("essay", "version__number")) == {e.pk: 2 for e in rest}


def test_the_admins_delete_is_the_erasure_and_says_so_first(busy, staff):
    learner, admin = busy(MARKER), signed_in(staff)
    url = f"/admin/lms/learner/{learner.pk}/delete/"
    assert "Erasing cannot be undone" in admin.get(url).text
    assert Essay.objects.exists()
    assert "The learner is erased" in admin.post(url, {"post": "yes"}, follow=True).text
    assert places_holding(MARKER) == set()
    assert Act.objects.get(kind=Act.Kind.ERASURE).actor == "staff"


def test_so_is_deleting_several_and_they_share_one_job(busy, staff):
    chosen = {"action": "delete_selected", "_selected_action": [busy(MARKER).pk, busy("numbat").pk]}
    assert "Erasing cannot be undone" in signed_in(staff).post("/admin/lms/learner/", chosen).text
    signed_in(staff).post("/admin/lms/learner/", chosen | {"post": "yes"})
    assert places_holding(MARKER) == places_holding("numbat") == set()
    assert Job.objects.filter(kind="erase").count() == 1


def test_a_classmate_loses_nothing(api, busy):
    learner, _ = busy(MARKER), busy("numbat")
    before = api.get(f"{API}/learners/sub-numbat/export/").json()
    erase(learner, None)
    after = api.get(f"{API}/learners/sub-numbat/export/").json()
    assert {name for name in before if before[name] != after[name]} == {"exported_at", "log"}
    assert after["log"][:-1] == before["log"]


def test_the_admin_forgets_rows_of_theirs_that_went_earlier_but_not_a_namesake(
    course, learner, assignment, staff
):
    essay = assignment.essays.create(learner=learner, text="Hello.")
    LogEntry.objects.log_actions(staff.pk, [essay], DELETION)
    essay.delete()
    namesake = course.learners.create(external_id="l2", name=learner.name)
    LogEntry.objects.log_actions(staff.pk, [namesake], CHANGE)
    erase(learner, None)
    assert LogEntry.objects.get().get_edited_object() == namesake
    assert str(Learner.objects.get()) == "Learner One"


@pytest.mark.parametrize("use", ["enrolment", "teaching", "staff", "permission"])
def test_an_account_with_another_use_stays_but_leaves_the_course(busy, other_course, use):
    learner = busy(MARKER)
    user = learner.user
    {
        "enrolment": lambda: other_course.learners.create(external_id="x", user=user),
        "teaching": lambda: other_course.instructors.add(user),
        "staff": lambda: User.objects.filter(pk=user.pk).update(is_staff=True),
        "permission": lambda: user.user_permissions.add(Permission.objects.first()),
    }[use]()
    erase(learner, None)
    assert Person.objects.get().user == user
    assert not Membership.objects.exists()


def test_only_a_write_key_of_the_course_erases_even_in_an_archive(
    api, course, other_course, learner
):
    course.archived_at = timezone.now()
    course.save()
    url = f"{API}/learners/l1/erasure/"
    assert api_for(course, is_read_only=True).post(url).status_code == 403
    assert api_for(other_course).post(url).status_code == 404
    reply = api.post(url)
    assert reply["Location"].endswith(f"{API}/jobs/{reply.json()['id']}/")
    assert api.post(url).status_code == 404
    work()
    assert Job.objects.get().state == "succeeded"
