"""A database that release 0.2.0 left, with a model of its format."""

from pathlib import Path

import pytest

from essays.models import Assignment, Score
from lms import model_files, registry
from lms.models import Job
from tests.essays.classroom import ranking_of
from tests.helpers import ESSAYS, api_for, new_user, signed_in, work
from tests.releases import upgrade_from

RELEASED = [("lms", "0001_initial"), ("essays", "0001_initial")]
FORMAT_2 = Path(__file__).parent / "engine" / "format_2.npz"


@pytest.fixture
def upgraded(transactional_db, monkeypatch):
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)
    return upgrade_from(RELEASED, fill)


def fill(apps):
    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    data = FORMAT_2.read_bytes()
    course = create("lms.Course", slug="german", title="German", language="de")
    scale = create("essays.Scale", slug="twenty", title="Twenty", minimum=0, maximum=20)
    task = create("essays.Assignment", course=course, scale=scale, slug="trip", title="Trip")
    essays = []
    for row in ESSAYS[:3]:
        learner = create("lms.Learner", course=course, external_id=row["learner"])
        essays.append(create("essays.Essay", assignment=task, learner=learner, text=row["text"]))
    types = apps.get_model("contenttypes.ContentType").objects
    kind = types.get_or_create(app_label="essays", model="scale")[0]
    predictor = create("lms.Predictor", kind="essays", content_type=kind, object_id=scale.pk)
    predictor.live = create(
        "lms.ModelVersion",
        predictor=predictor,
        number=1,
        preset="paper",
        format_version=2,
        checksum=model_files.checksum(data),
        resources={},
        metrics={"essays": 30, "pearson": 0.812, "spearman": 0.8, "rmse": 2.5},
        findings={"held_out_scores": {str(essays[0].pk): 11.25}},
    )
    predictor.save()
    create("lms.ModelFile", version=predictor.live, data=data)
    create("essays.Mark", essay=essays[0], value=12)
    for essay, score in zip(essays, (11.25, 6, 17), strict=True):
        create("essays.Score", essay=essay, version=predictor.live, value=score)
        create("essays.StoredAnalysis", essay=essay, key="earlier", data=b"earlier")
    return predictor.live.pk


def test_marks_and_scores_survive_and_essays_are_appraised_unasked(upgraded):
    assignment = Assignment.objects.get()
    api, staff = api_for(assignment.course), new_user("s", is_staff=True, is_superuser=True)
    rows = ranking_of(api, assignment)["results"]
    assert [(row["mark"], row["score"]) for row in rows] == [(None, 17), (12, 11.25), (None, 6)]
    assert assignment.language == "en"
    assert "typically off by 2.5" in signed_in(staff).get(assignment.get_absolute_url()).text
    page = signed_in(staff).get(f"/admin/lms/modelversion/{upgraded}/change/").text
    assert ("0.812" in page, page.count("not measured"), "too few" in page) == (True, 4, False)

    registry.call(registry.Hook.CATCH_UP)  # As `serve` does when it starts.
    work()
    rows = ranking_of(api, assignment)["results"]
    assert all(row["score"] is not None and not row["pending"] for row in rows)
    assert Score.objects.get(essay__mark__value=12).value == 11.25

    registry.call(registry.Hook.CATCH_UP)
    assert not Job.objects.exclude(state="succeeded").exists()
