import numpy as np
import pytest

from essays.engine.targets import OVERALL
from essays.marking import hand_in, set_mark
from essays.models import Essay, Scale, Score, StoredAnalysis
from essays.reports import held_out_metrics, warnings_about
from essays.training import train
from lms.models import Job, Learner, ModelVersion
from lms.training import why_unusable
from tests.essays.classroom import ranking_of, write
from tests.helpers import ESSAYS, command, signed_in, work


def retrain(*options):
    return command("train", "essays", "--scale=twenty", *options)


def test_a_run_reports_agreement_by_criterion_and_first_language(assignment, staff):
    Scale.objects.update(criteria=["Grammar", "Style"])
    assignment.scale.refresh_from_db()
    for number, row in enumerate(ESSAYS[:24]):
        language = "Polish" if number < 3 else ["Spanish", "spanish"][number % 2]
        write(
            assignment,
            row["text"],
            row["score"],
            {"Grammar": row["score"]},
            first_language=language,
        )
    lines = {line.split("  ")[0]: line for line in retrain().splitlines()}
    for name in ("Quadratic weighted kappa", "Adjacent agreement", "Grammar", "spanish"):
        assert "too few" not in lines[name]
    for name in ("Style", "Polish"):
        assert "too few to tell" in lines[name]
    first = ModelVersion.objects.get()
    page = signed_in(staff).get(f"/admin/lms/modelversion/{first.pk}/change/").text
    assert f"{first.metrics['criteria'][0]['kappa']:.3f}" in page
    assert "Polish" in page

    Learner.objects.update(first_language="")
    retrain()
    second = ModelVersion.objects.get(number=2)
    assert (second.findings, second.data_fingerprint) == (first.findings, first.data_fingerprint)
    assert second.is_live


def test_warnings_name_where_scores_fall_below_the_bars():
    marks = np.tile(np.arange(20.0), 2)
    off = 0.12 * marks.std(ddof=1)  # Within the overall bar, but beyond a group's.
    metrics = held_out_metrics(
        Scale(minimum=0, maximum=20, step=1),
        {OVERALL: marks, "Range": marks},
        {OVERALL: marks - off, "Range": marks[::-1]},
        ["Thai"] * 20 + ["Urdu"] * 19 + [""],
    )
    loose, harsh = warnings_about(metrics)
    assert "less well than they should for Range (kappa -1.000)." in loose
    assert "lower than teachers' marks for learners whose first language is Thai (by 0.12" in harsh
    assert "Urdu" not in harsh
    assert "overall" not in harsh


def test_a_teacher_sees_the_warnings_beside_the_ranking(api, assignment, instructor):
    for number, row in enumerate(ESSAYS[:20]):
        write(assignment, row["text"], number)  # Marks that have nothing to do with the essays.
    assert "Warning: Scores agree" in retrain()
    assert "rough guide" in signed_in(instructor).get("/courses/german/").text
    assert "rough guide" in ranking_of(api, assignment)["warnings"][0]


def test_a_worse_model_is_held_back_although_no_mark_is_new(marked):
    retrain()
    live = ModelVersion.objects.get()
    flawless = {str(essay.pk): essay.mark.value for essay in Essay.objects.all()}
    ModelVersion.objects.update(findings=live.findings | {"held_out_scores": flawless})
    retrain("--preset=paper")
    newer = ModelVersion.objects.get(number=2)
    assert not newer.is_live
    assert "significantly worse than the live version on 14" in newer.held_back


def test_the_live_model_is_met_on_new_and_changed_marks_too(assignment, marked):
    retrain()
    live = ModelVersion.objects.get()
    for row in ESSAYS[14:20]:
        write(assignment, row["text"], row["score"])
    set_mark(marked[0], 0, by=None)
    trained = train(assignment.scale, "paper", live, lambda *_: None)
    new, old = (v.findings["held_out_scores"][str(marked[0].pk)] for v in (trained, live))
    assert len(trained.extra_losses) == 20
    assert trained.extra_losses[0] == pytest.approx(new - old)


def test_scores_are_never_labels_and_follow_a_rollback(assignment, learner, staff, marked):
    hand_in(Essay(assignment=assignment, learner=learner, text=ESSAYS[20]["text"]))
    retrain()
    first = dict(Score.objects.values_list("essay", "value"))
    assert len(first) == StoredAnalysis.objects.count() == 15

    set_mark(marked[0], 0, by=None)
    retrain()
    newer, older = ModelVersion.objects.all()
    assert newer.metrics["essays"] == 14
    signed_in(staff).post(f"/admin/lms/modelversion/{newer.pk}/publish/")
    work()
    assert dict(Score.objects.values_list("essay", "value")) != first

    signed_in(staff).post(f"/admin/lms/modelversion/{older.pk}/publish/")
    work()
    assert dict(Score.objects.values_list("essay", "value")) == first
    assert set(Job.objects.values_list("state", flat=True)) == {"succeeded"}


def test_retraining_cures_an_outdated_model_and_damaged_analyses(marked, monkeypatch):
    retrain()
    monkeypatch.setattr("essays.engine.model.FORMAT_VERSION", 99)
    StoredAnalysis.objects.update(data=b"damaged")
    retrain()
    newer, older = ModelVersion.objects.all()
    assert newer.is_live
    assert "another release" in why_unusable(older)
