import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays.engine.evaluation import cross_validate, feature_table
from essays.engine.folds import number_authors, splits
from essays.engine.metrics import pearson
from essays.engine.model import train
from essays.engine.presets import BASELINE, PRESETS
from essays.engine.targets import MIN_MARKS, OVERALL, TooLittleData


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9)), min_size=1), st.integers(2, 6))
def test_folds_hold_each_essay_out_once_and_keep_authors_whole(essays, folds):
    marks, authors = np.array(essays).T
    dealt = splits(marks, authors, folds)
    assert sorted(np.concatenate([held_out for _, held_out in dealt])) == list(range(len(marks)))
    for training, held_out in dealt:
        assert len(held_out) == len(marks) - len(training) > 0
        assert not set(authors[training]) & set(authors[held_out])


def test_blank_groups_share_nothing():
    assert number_authors(["ana", "", "ana", ""], 4).tolist() == [0, 1, 0, 3]


def test_each_fold_is_scored_by_a_model_trained_without_it(marked):
    essays, marks = marked
    learners = [f"learner {index // 3}" for index in range(len(essays))]
    scores = cross_validate(essays, marks, groups=learners, folds=3, seed=4)[OVERALL]
    for training, held_out in splits(np.array(marks), number_authors(learners, 30), 3, seed=4):
        model = train(
            [essays[row] for row in training],
            [marks[row] for row in training],
            groups=[learners[row] for row in training],
        )
        assert np.array_equal(scores[held_out], model.score([essays[row] for row in held_out]))


def test_random_marks_cannot_be_predicted(marked, unseen):
    essays = marked[0] + unseen[0]
    marks = np.random.default_rng(0).normal(size=len(essays))
    assert pearson(marks, cross_validate(essays, marks)[OVERALL]) < 0.3


@pytest.mark.parametrize("marks", [range(MIN_MARKS), [1] * (MIN_MARKS - 1) + [2]])
@pytest.mark.parametrize("groups", [None, ["ana", "ben", ""]])
@pytest.mark.parametrize("preset", PRESETS)
def test_works_from_the_fewest_marks(marked, marks, groups, preset):
    scores = cross_validate(marked[0][:MIN_MARKS], marks, groups=groups, preset=preset)[OVERALL]
    assert ((scores > min(marks)) & (scores < max(marks))).all()


def test_one_learner_or_one_fold_is_refused(marked):
    with pytest.raises(TooLittleData, match="more learners"):
        cross_validate(*marked, groups=["ana"] * 30)
    with pytest.raises(ValueError, match="at least 2 folds"):
        cross_validate(*marked, folds=1)


def test_another_preset_gets_a_row_of_its_own(marked, monkeypatch):
    monkeypatch.setitem(PRESETS, "plain", BASELINE)
    first, *_, last = feature_table(marked[0][:10], marked[1][:10], preset="plain", folds=2)
    assert (last.label, last.pearson, last.paper_pearson) == ("Preset plain", first.pearson, None)


def test_the_table_sets_our_figures_beside_the_slides(marked):
    shares = []
    rows = feature_table(*marked, preset="paper", progress=shares.append)
    assert [int(row.label.split()[0]) for row in rows] == list(range(18))
    assert [(row.label, row.paper_pearson, row.paper_spearman) for row in rows[::17]] == [
        ("0 Baseline", 0.651, 0.670),
        ("17 All", 0.677, 0.671),
    ]
    assert len({row.pearson for row in rows}) == 18
    assert (
        rows[-1].pearson
        == pearson(marked[1], cross_validate(*marked, preset="paper")[OVERALL])
        > 0.9
    )
    assert rows[0].pearson_p_value is rows[0].spearman_p_value is None
    assert all(0 < row.pearson_p_value <= 1 and 0 < row.spearman_p_value <= 1 for row in rows[1:])
    assert shares == sorted(shares)
    assert shares[-1] == 1
