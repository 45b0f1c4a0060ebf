import numpy as np
import pytest
from django.core.management import CommandError

from essays import scoring
from essays.engine.targets import OVERALL
from essays.marking.marks import set_mark
from essays.models import Essay, Scale, Score, StoredAnalysis
from essays.reports import held_out_metrics, warnings_about
from essays.training import train
from essays.writing.handing_in import hand_in
from lms.models import Job, Learner, ModelFile, ModelVersion
from lms.training import why_unusable
from tests.essays.classroom import ranking_of, read, write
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
    useless, harsh = warnings_about(metrics)
    assert "for Range (kappa -1.000). Do not rely" in useless
    assert "lower than teachers' marks for learners whose first language is Thai (by 0.12" in harsh
    assert "Urdu" not in harsh
    assert "overall" not in harsh


@pytest.mark.parametrize(("kappa", "advice"), [(0.29, "Do not rely"), (0.3, "a rough guide")])
def test_a_useless_model_is_not_called_a_rough_guide(kappa, advice):
    [warning] = warnings_about({"essays": 20, "kappa": kappa})
    assert advice in warning


def test_a_model_from_few_marks_says_so_in_the_api(api, assignment, marked):
    retrain()
    [warning] = ranking_of(api, assignment)["warnings"]
    assert "only 14 marks" in warning


def test_a_teacher_is_warned_of_a_backward_scale_wherever_scores_show(api, assignment, instructor):
    essays = [write(assignment, row["text"], 20 - row.number("score")) for row in ESSAYS[:14]]
    assert "Warning: Higher marks go with weaker writing" in retrain()
    assert "labels, worst first" in ranking_of(api, assignment)["warnings"][0]
    for page in (assignment, essays[0]):
        assert "labels, worst first" in signed_in(instructor).get(page.get_absolute_url()).text


def test_a_cheats_zero_teaches_the_model_nothing(assignment, marked, instructor):
    retrain()
    write(assignment, "\n\n".join([ESSAYS[10]["text"]] * 2), 0)
    lines = [" ".join(line.split()) for line in retrain().splitlines()]
    assert {"Marked essays 14", "Flagged and left out 1"} <= set(lines)
    second, first = ModelVersion.objects.all()
    assert (second.findings, second.is_live) == (first.findings, True)
    assert (
        "left out 1 flagged essay." in signed_in(instructor).get(assignment.get_absolute_url()).text
    )


def test_too_few_marks_are_explained_when_some_are_flagged(assignment):
    for text, mark in [(ESSAYS[0]["text"], 5), (ESSAYS[1]["text"], 9), ("Hello.", 0)]:
        write(assignment, text, mark)
    with pytest.raises(CommandError, match="Flagged essays do not count, which leaves out 1"):
        retrain()


@pytest.mark.parametrize("cure", ["retraining", "restoring"])
def test_with_an_unusable_model_a_class_has_places_and_flags(
    api, assignment, marked, instructor, staff, cure
):
    retrain()
    intact = ModelFile.objects.get().data
    ModelFile.objects.update(data=b"damaged")
    essay, short = write(assignment, ESSAYS[15]["text"]), write(assignment, "Hello.")
    work()
    found = read(api, essay)
    assert (found["pending"], found["score"], found["standing"] is None) == (False, None, False)
    assert read(api, short)["flags"]
    assert "retrain" in ranking_of(api, assignment)["warnings"][0]
    for page in (assignment, essay):
        assert "Ask staff to retrain" in signed_in(instructor).get(page.get_absolute_url()).text
    assert "Cannot be used" in signed_in(staff).get("/admin/").text
    scale_page = f"/admin/essays/scale/{assignment.scale_id}/change/"
    assert "Roll back or retrain" in signed_in(staff).get(scale_page).text
    scoring.catch_up()
    assert not Job.objects.exclude(state="succeeded").exists()

    if cure == "retraining":
        retrain()
    else:
        ModelFile.objects.update(data=intact)
        scoring.catch_up()
        work()
    assert read(api, essay)["score"] is not None
    assert "cannot be used" not in signed_in(staff).get(scale_page).text


def test_a_change_of_encoder_is_noticed_unasked(api, assignment, marked, monkeypatch):
    retrain()
    monkeypatch.setattr("essays.engine.analysis.encoder_name", lambda: "another")
    scoring.catch_up()
    work()
    found = ranking_of(api, assignment)
    assert "retrain" in found["warnings"][0]
    assert all(row["score"] is None and row["standing"] is not None for row in found["results"])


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
