import io
import json
from pathlib import Path

import numpy as np
import pytest

from essays.engine.metrics import rmse, spearman
from essays.engine.model import (
    FORMAT_VERSION,
    EssayModel,
    resource_versions,
    train,
)
from essays.engine.presets import GROUPS, PRESETS
from essays.engine.targets import MIN_MARKS, OVERALL, TooLittleData
from tests.essays.engine.corpus import parse


@pytest.fixture(scope="module", params=PRESETS)
def model(request, marked):
    return train(*marked, preset=request.param)


def test_thirty_marks_rank_and_mark_new_essays(model, unseen):
    essays, marks = unseen
    scores = model.score(essays)
    assert spearman(marks, scores) > 0.9
    assert rmse(marks, scores) < 0.7


def test_refitting_repeats(model, marked, unseen):
    again = train(*marked, preset=model.preset)
    assert np.array_equal(again.score(unseen[0]), model.score(unseen[0]))


def test_saving_and_loading_changes_nothing(model, unseen):
    settings, arrays = model.to_stored()
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    file.seek(0)
    # PostgreSQL's JSON does not keep the order of keys.
    settings = json.loads(json.dumps(settings, sort_keys=True, allow_nan=False))
    loaded = EssayModel.from_stored(settings, dict(np.load(file)))
    assert np.array_equal(loaded.score(unseen[0]), model.score(unseen[0]))


def test_one_row_scores_as_it_does_in_a_batch(model, unseen, oddities):
    essays = unseen[0] + oddities
    assert [model.score([essay])[0] for essay in essays] == model.score(essays).tolist()
    assert model.score([]).shape == (0,)


def test_odd_texts_score_on_the_scale(model, oddities):
    scores = model.score(oddities)
    assert ((scores > 0) & (scores < 6)).all()


@pytest.mark.parametrize(
    ("number", "then"),
    [
        (1, [0.25940929, 1.63491991, 2.85503446, 3.40603644, 4.20277330, 4.88493307, 5.55042370]),
        (2, [0.26701519, 1.69548945, 2.90123764, 3.42575516, 4.18591167, 4.95010100, 5.57499695]),
        (3, [0.149, 1.075, 2.465, 3.123, 4.457, 4.884, 5.475]),
    ],
)
def test_a_model_of_each_format_scores_as_it_did(unseen, number, then):
    # Written by a release of that format, from `marked_essays(14, seed=0)`.
    with np.load(Path(__file__).with_name(f"format_{number}.npz")) as archive:
        arrays = dict(archive)
    settings = json.loads(arrays.pop("settings.json").tobytes())
    settings["groups"] = dict(sorted(settings["groups"].items()))
    loaded = EssayModel.from_stored(settings, arrays)
    tolerance = 0.05 if loaded.preset == "full" else 1e-6  # Processors round the encoder apart.
    assert loaded.score(unseen[0][:7]) == pytest.approx(then, abs=tolerance)


@pytest.mark.parametrize(
    "change",
    [
        {"format_version": 0},
        {"format_version": FORMAT_VERSION + 1},
        {"groups": {}},
        {"groups": {"gone": []}, "order": ["gone"]},
    ],
)
def test_a_model_from_another_release_is_refused(model, change):
    settings, arrays = model.to_stored()
    with pytest.raises(ValueError, match="Train it again"):
        EssayModel.from_stored(settings | change, arrays)


def test_the_unit_of_the_scale_makes_no_difference(model, marked, unseen):
    essays, marks = marked
    rescaled = train(essays, [10 * mark + 40 for mark in marks], preset=model.preset)
    assert rescaled.score(unseen[0]) == pytest.approx(10 * model.score(unseen[0]) + 40)


def test_random_marks_give_scores_near_their_mean(marked, unseen):
    essays, marks = marked
    shuffled = np.random.default_rng(0).permutation(marks)
    assert train(essays, shuffled).score(unseen[0]).std() < 0.5 * shuffled.std()


def test_trains_on_odd_texts(oddities, unseen):
    assert np.isfinite(train(oddities, range(len(oddities))).score(unseen[0])).all()


@pytest.mark.parametrize("text", ["", "The same words. The same again."])
def test_identical_essays_give_the_mean_mark(text, unseen):
    model = train([parse(text)] * 10, range(10))
    assert model.score(unseen[0]) == pytest.approx(4.5)


def test_too_few_or_equal_marks_are_explained(marked):
    essays, marks = marked
    with pytest.raises(TooLittleData, match=f"at least {MIN_MARKS} essays"):
        train(essays[: MIN_MARKS - 1], marks[: MIN_MARKS - 1])
    with pytest.raises(TooLittleData, match="the same mark"):
        train(essays, [3] * len(essays))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"marks": [1, 2]}, "30 essays but 2 marks"),
        ({"marks": [np.inf] * 30}, "finite"),
        ({"bounds": (1, 5)}, "from 1 to 5"),
        ({"groups": ["ana"]}, "30 essays but 1 groups"),
        ({"preset": "best"}, "no preset 'best'"),
    ],
)
def test_bad_input_is_refused(marked, change, message):
    with pytest.raises(ValueError, match=message):
        train(marked[0], **{"marks": marked[1]} | change)


def test_resource_versions_name_the_parser():
    assert "en_core_web_sm-3.8.0" in resource_versions()["analysis"]


def test_no_two_groups_share_a_stored_name():
    assert all(GROUPS[group.name] is group for preset in PRESETS.values() for group in preset)


def test_criteria_are_learned_from_the_essays_that_have_them(marked, unseen):
    essays, marks = marked
    criteria = {
        "grammar": [mark if row % 3 else np.nan for row, mark in enumerate(marks)],
        "hardly marked": [1, 2] + [np.nan] * 28,
    }
    trained = train(essays, marks, criteria=criteria)
    scores = EssayModel.from_stored(*trained.to_stored()).scores(unseen[0])
    assert list(scores) == [OVERALL, "grammar"]
    assert spearman(unseen[1], scores["grammar"]) > 0.9
    assert np.array_equal(scores[OVERALL], train(essays, marks).score(unseen[0]))


def test_only_a_model_that_reads_the_encoder_minds_a_change_of_it(marked, monkeypatch):
    full, paper = (train(*marked, preset=preset).to_stored() for preset in ("full", "paper"))
    monkeypatch.setenv("LINGAUGE_ENCODER", "another")
    assert EssayModel.from_stored(*paper).preset == "paper"
    with pytest.raises(ValueError, match="another encoder"):
        EssayModel.from_stored(*full)
