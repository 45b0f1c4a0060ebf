"""Versions, going live and rolling back, with a trainer whose results the tests choose."""

from dataclasses import replace

import numpy as np
import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError

from comprehension import training as comprehension
from lms import model_files
from lms.model_files import StoredModel
from lms.models import Job, ModelFile, ModelVersion
from lms.training import Trained
from tests.helpers import command, new_user, signed_in, work

MODEL = StoredModel({"names": ["ü"]}, {"weights": np.arange(3.0)})
FINDINGS = {"clusters": [], "regulars": []}


@pytest.fixture
def retrain(course, staff, monkeypatch):
    def press(extra_losses=()):
        result = Trained(MODEL, 1, "abc", {}, {"recall_at_1": 0.25}, FINDINGS, extra_losses)
        trainer = replace(comprehension.TRAINER, train=lambda *_: result, from_stored=StoredModel)
        monkeypatch.setattr(comprehension, "TRAINER", trainer)
        job_page = signed_in(staff).post(f"/admin/lms/course/{course.pk}/retrain/").url
        assert "Waiting for a worker" in signed_in(staff).get(job_page).text
        work()
        return signed_in(staff).get(job_page).text

    return press


def live_number(course):
    return ModelVersion.objects.live_for(course, "comprehension").number


def test_staff_retrain_read_the_metrics_and_roll_back(course, staff, retrain):
    assert "25.0%" in retrain()
    retrain()
    assert live_number(course) == 2
    first = ModelVersion.objects.get(number=1)
    assert (
        "Roll back to version 1"
        in signed_in(staff).get(f"/admin/lms/course/{course.pk}/change/").text
    )
    signed_in(staff).post(f"/admin/lms/modelversion/{first.pk}/publish/")
    assert live_number(course) == 1
    assert "1, trained" in signed_in(staff).get("/admin/").text


@pytest.mark.parametrize(
    ("extra_losses", "live"),
    [([1, 1.2, 0.8, 1.1, 0.9], 1), ([1, -1, 2, -1, 0.5], 2), ([1, 1.1], 2), ([0] * 9, 2)],
)
def test_only_a_significant_loss_keeps_a_version_from_going_live(
    course, retrain, extra_losses, live
):
    retrain()
    assert ("significantly worse" in retrain(extra_losses)) is (live == 1)
    assert live_number(course) == live


def test_a_version_loads_as_it_was_stored_and_cannot_change(retrain):
    retrain()
    version = ModelVersion.objects.get()
    settings, arrays = model_files.load(version, StoredModel)
    assert (settings, arrays["weights"].tolist()) == (MODEL.settings, [0, 1, 2])
    with pytest.raises(TypeError, match="immutable"):
        version.save()


def test_a_damaged_version_is_not_made_live(course, staff, retrain):
    retrain()
    retrain()
    first = ModelVersion.objects.get(number=1)
    ModelFile.objects.filter(version=first).update(data=b"")
    reply = signed_in(staff).post(f"/admin/lms/modelversion/{first.pk}/publish/", follow=True)
    assert ("is damaged" in reply.text, live_number(course)) == (True, 2)


def test_pressing_twice_trains_once_and_a_failure_shows_its_cause(course, staff):
    for _ in range(2):
        signed_in(staff).post(f"/admin/lms/course/{course.pk}/retrain/")
    work()
    for page in (f"job/{Job.objects.get().pk}", f"course/{course.pk}"):
        assert "at least 20 submissions" in signed_in(staff).get(f"/admin/lms/{page}/change/").text


def test_retraining_needs_its_permission_and_a_post(course, staff):
    reader, url = new_user("reader", is_staff=True), f"/admin/lms/course/{course.pk}/retrain/"
    reader.user_permissions.add(Permission.objects.get(codename="view_course"))
    assert signed_in(reader).post(url).status_code == 403
    assert signed_in(staff).get(url).status_code == 405
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--course=nope"], "no course “nope”. There are: german"),
        (["--course=german", "--preset=nope"], "no preset “nope”"),
        (["--course=german"], "at least 20 submissions"),
    ],
)
def test_the_train_command_explains_a_refusal(course, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("train", "comprehension", *arguments)
