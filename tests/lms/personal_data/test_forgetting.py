"""Which versions go and when, with a trainer that only notes whose marks it read."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from essays import training as essays
from essays.models import Assignment, Essay, Mark, Score
from lms import jobs, training
from lms.model_files import StoredModel
from lms.models import Job, ModelVersion, Predictor
from lms.personal_data import forgetting
from lms.personal_data.erasure import erase
from lms.training import Trained
from tests.essays.marking.desk import score
from tests.helpers import signed_in, work


@pytest.fixture
def trainer(assignment, monkeypatch):
    state = SimpleNamespace(runs=0, extra_losses=(), meanwhile=[])

    def train(scale, preset, live, report):
        state.runs += 1
        marked = dict(Essay.objects.filter(mark__isnull=False).values_list("pk", "learner"))
        if state.meanwhile:
            state.meanwhile.pop()()
        if len(marked) < 2:
            raise ValidationError("Too few marks.")
        findings = {
            "held_out_scores": dict.fromkeys(marked, 10),
            "authors": list(map(str, marked.values())),
        }
        return Trained(StoredModel({}, {}), 1, "", {}, {"essays": 2}, findings, state.extra_losses)

    def retrain():
        training.retrain(assignment.scale.predictor, by=None)
        work()
        return ModelVersion.objects.first()

    monkeypatch.setattr(
        essays, "TRAINER", replace(essays.TRAINER, train=train, from_stored=StoredModel)
    )
    monkeypatch.setattr("essays.scoring.score", lambda job, report: lambda: None)
    state.retrain = retrain
    return state


def writers(assignment, count):
    learners, made = assignment.course.learners, []
    for _ in range(count):
        made.append(learners.create(external_id=f"w{Essay.objects.count()}-{learners.count()}"))
        Mark.objects.create(essay=assignment.essays.create(learner=made[-1], text="Hi."), value=9)
    return made


def versions():
    """Each one's number, with a star if it is live."""
    return [f"{v.number}{'*' * v.is_live}" for v in ModelVersion.objects.order_by("number")]


def test_only_the_versions_that_used_them_go_and_none_can_come_back(assignment, trainer, staff):
    writers(assignment, 2)
    trainer.retrain()
    [late] = writers(assignment, 1)
    second, _ = trainer.retrain(), trainer.retrain()
    erase(late, None)
    refused = signed_in(staff).post(f"/admin/lms/modelversion/{second.pk}/publish/", follow=True)
    assert "has been erased" in refused.text
    assert versions() == ["1", "2", "3*"]
    work()
    assert versions() == ["1", "4*"]


def test_a_rollback_to_before_them_stands_and_no_number_is_given_twice(assignment, trainer):
    writers(assignment, 2)
    first = trainer.retrain()
    [late] = writers(assignment, 1)
    trainer.retrain()
    training.make_live(first)
    erase(late, None)
    work()
    assert (versions(), trainer.runs) == (["1*"], 2)
    assert trainer.retrain().number == 3


def test_a_model_that_cannot_be_retrained_still_loses_its_versions(assignment, trainer):
    gone, classmate = writers(assignment, 2)
    trainer.retrain()
    score(classmate.essays.get(), 10)
    job = erase(gone, None)
    work()
    job.refresh_from_db()
    assert (versions(), job.state, Score.objects.count()) == ([], "succeeded", 0)
    assert job.result["models"] == [
        {
            "model": "Essay model of Out of 20",
            "live_version": None,
            "not_retrained_because": "Too few marks.",
        }
    ]
    assert classmate.essays.get().mark.value == 9


def test_an_earlier_version_takes_over_when_retraining_fails(assignment, trainer):
    writers(assignment, 2)
    trainer.retrain()
    [late] = writers(assignment, 1)
    trainer.retrain()
    erase(late, None)
    trainer.meanwhile = [lambda: Path("/no/such/encoder").read_bytes()]
    work()
    assert versions() == ["1*"]


def test_a_worse_model_is_not_held_back_for_one_that_must_go(assignment, trainer):
    gone, *_ = writers(assignment, 3)
    trainer.retrain()
    trainer.extra_losses = [1, 1.2, 0.8, 1.1, 0.9]
    assert trainer.retrain().held_back
    erase(gone, None)
    work()
    assert versions() == ["3*"]


def test_a_run_that_has_read_them_stores_nothing_and_starts_again(assignment, trainer):
    gone, *rest = writers(assignment, 3)
    trainer.meanwhile = [lambda: erase(gone, None)]
    version = trainer.retrain()
    assert (versions(), trainer.runs) == (["1*"], 2)
    assert set(version.findings["authors"]) == {str(each.pk) for each in rest}


def test_an_erasure_during_anothers_retraining_is_not_missed(assignment, trainer):
    first, second, *rest = writers(assignment, 4)
    trainer.retrain()
    erase(first, None)
    trainer.meanwhile = [lambda: erase(second, None)]
    work()
    assert set(ModelVersion.objects.get().findings["authors"]) == {str(each.pk) for each in rest}


def test_a_series_of_erasures_waits_for_a_pause_and_costs_one_retraining(
    assignment, trainer, monkeypatch
):
    sent, learners = [], writers(assignment, 6)
    trainer.retrain()
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: sent.append(job_id))
    [job_id] = {erase(learner, None).pk for learner in learners[:4]}
    jobs.sweep()
    assert job_id not in sent
    later = timezone.now() + forgetting.QUIET + timedelta(seconds=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    jobs.sweep()
    assert job_id in sent
    work()
    assert (versions(), trainer.runs) == (["2*"], 2)


def test_a_failure_midway_is_resumed_without_training_again(assignment, trainer, monkeypatch):
    gone, *_ = writers(assignment, 3)
    trainer.retrain()
    job = erase(gone, None)
    forgetting.resume()
    assert Job.objects.filter(kind="erase").count() == 1
    with monkeypatch.context() as patch:
        patch.setattr(training, "delete_versions", lambda *_: 1 / 0)
        work()
    assert (Job.objects.get(pk=job.pk).state, versions()) == ("failed", ["1", "2*"])
    forgetting.resume()
    work()
    assert (versions(), trainer.runs) == (["2*"], 2)


def test_an_essay_that_was_deleted_earlier_is_forgotten_too(assignment, trainer):
    gone, *_ = writers(assignment, 3)
    trainer.retrain()
    gone.essays.all().delete()
    erase(gone, None)
    work()
    assert versions() == ["2*"]


def test_someone_whom_no_model_learned_from_costs_no_training(assignment, trainer, learner):
    writers(assignment, 2)
    trainer.retrain()
    erase(learner, None)
    work()
    assert (versions(), trainer.runs) == (["1*"], 1)


@pytest.mark.parametrize("erased_first", [False, True])
def test_a_shared_scale_forgets_a_deleted_course(
    assignment, course, other_course, trainer, staff, erased_first
):
    assignment.scale.courses.add(other_course)
    theirs = Assignment.objects.create(course=other_course, slug="a", scale=assignment.scale)
    staying, [gone] = writers(theirs, 2), writers(assignment, 1)
    trainer.retrain()
    if erased_first:  # Its job goes with the course.
        erase(gone, None)
    admin, url = signed_in(staff), f"/admin/lms/course/{course.pk}/delete/"
    assert "even if other courses share the scale" in admin.get(url).text
    admin.post(url, {"post": "yes"})
    forgetting.resume()
    work()
    assert set(Predictor.objects.get().live.findings["authors"]) == {str(w.pk) for w in staying}
    assert versions() == ["2*"]
