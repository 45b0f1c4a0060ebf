"""Jobs, training and versions, with a trainer whose results the tests choose."""

from dataclasses import replace

import numpy as np
import pytest

from comprehension import training as comprehension
from essays import training as essays
from lms import jobs
from lms.model_files import StoredModel
from lms.models import Job, ModelFile, Predictor
from lms.training import Trained
from tests.helpers import api_for, blamed_fields, count_queries

COURSE = "/api/v1/courses/german/"
OF_COURSE, OF_SCALE, JOBS = f"{COURSE}model/", f"{COURSE}scales/twenty/model/", f"{COURSE}jobs/"
METRICS = {
    "recall_at_1": 0.25,
    "essays": 60,
    "kappa": 0.8,
    "first_languages": [{"name": "Basque", "essays": 30, "kappa": 0.5}],
}


@pytest.fixture(autouse=True)
def _trainers(monkeypatch, assignment):
    result = Trained(StoredModel({}, {"weights": np.arange(3.0)}), 1, "abc", {}, METRICS, {})
    for app in (comprehension, essays):
        stand_in = replace(app.TRAINER, train=lambda *_: result, from_stored=StoredModel)
        monkeypatch.setattr(app, "TRAINER", stand_in)


@pytest.fixture
def shared(assignment, other_course):
    assignment.scale.courses.add(other_course)
    return Predictor.objects.of(assignment.scale, "essays")


def train(api, model, **options):
    started = api.post(f"{model}training/", options)
    assert (started.status_code, started.json()["state"]) == (202, "queued")
    jobs.run(started.json()["id"])
    return api.get(started["Location"]).json()


def listed(api, url, field, **query):
    return [row[field] for row in api.get(url, query).json()["results"]]


@pytest.mark.parametrize(
    ("model", "scale", "figure"), [(OF_COURSE, None, "recall_at_1"), (OF_SCALE, "twenty", "kappa")]
)
def test_a_model_is_trained_watched_read_and_rolled_back(api, model, scale, figure):
    assert api.get(model).json()["live_version"] is None
    assert not Predictor.objects.exists()
    train(api, model, preset="paper")
    job = train(api, model)
    assert (job["state"], job["scale"], job["model_version"]) == ("succeeded", scale, 2)
    assert listed(api, f"{model}versions/", "preset") == ["paper", "full"]
    figures = api.get(f"{model}versions/2/").json()["figures"]
    assert {each["key"]: each["value"] for each in figures}[figure] == METRICS[figure]
    assert api.put(f"{model}live/", {"version": 1}).json()["live_version"] == 1


def test_asking_twice_starts_one_run(api):
    first, second = (api.post(f"{OF_COURSE}training/").json()["id"] for _ in range(2))
    assert first == second
    assert blamed_fields(api.post(f"{OF_COURSE}training/", {"preset": "best"})) == ["preset"]


def test_a_missing_or_damaged_version_is_not_made_live(api):
    train(api, OF_COURSE)
    train(api, OF_COURSE)
    ModelFile.objects.filter(version__number=1).update(data=b"damaged")
    for number in (1, 3):
        assert blamed_fields(api.put(f"{OF_COURSE}live/", {"version": number})) == ["version"]
    assert api.get(OF_COURSE).json()["live_version"] == 2


def test_another_courses_jobs_and_scales_do_not_exist(api, course, other_course):
    french, both = "/api/v1/courses/french/", api_for(course, other_course)
    own = train(api, OF_SCALE)["id"]
    theirs = train(both, f"{french}model/")["id"]
    assert listed(both, JOBS, "id", kind="train", state="succeeded") == [own]
    for url in (f"{JOBS}{theirs}/", f"{french}jobs/{own}/", f"{french}scales/twenty/model/"):
        assert both.get(url).status_code == 404
    assert count_queries(api, JOBS) == count_queries(api, f"{JOBS}?limit=1")


def test_changing_a_shared_scales_model_needs_a_key_for_all_its_courses(
    api, course, other_course, shared
):
    train(api_for(course, other_course), OF_SCALE)
    for reply in api.post(f"{OF_SCALE}training/"), api.put(f"{OF_SCALE}live/", {"version": 1}):
        assert (reply.status_code, reply.json()["code"]) == (403, "shared_scale")
    assert api.get(OF_SCALE).json()["may_change"] is False


def test_a_shared_scale_tells_nothing_of_the_other_course(api, course, other_course, shared):
    both = api_for(course, other_course)
    train(both, OF_SCALE)
    scoring = shared.jobs.get(kind="score essays")
    Job.objects.update(state="failed", error="Basque essay", result={"about": "Basque"})
    for url in (JOBS, f"{JOBS}{scoring.pk}/", f"{OF_SCALE}versions/"):
        assert "Basque" in both.get(url).text
        assert (api.get(url).status_code, "Basque" in api.get(url).text) == (200, False)
    assert listed(api, JOBS, "kind") == ["train"]
