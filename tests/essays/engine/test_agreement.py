import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from essays.engine.agreement import (
    agreement,
    labelled_interval,
    quadratic_weighted_kappa,
    standardised_mean_difference,
    to_steps,
)


def test_a_worked_example_on_half_marks():
    # The scores round to 1, 2, 2 and 2: off by 0, 1, 0 and 2 steps.
    found = agreement([1, 1.5, 2, 3], [1.2, 1.8, 2.1, 2.2], lowest=1, step=0.5)
    assert (found["exact"], found["adjacent"]) == (0.5, 0.75)
    # In steps the marks have mean 7/4 and variance 35/16, and the scores 3/2 and 3/4.
    assert found["kappa"] == pytest.approx(1 - (5 / 4) / (35 / 16 + 3 / 4 + 1 / 16))
    assert found["difference"] == pytest.approx((1.825 - 1.875) / (35 / 48) ** 0.5)
    assert found["spearman"] == pytest.approx(1)


def test_kappa_is_cohens_even_where_a_step_goes_unused():
    marks, scores = np.random.default_rng(0).choice([0, 1, 2, 5, 6], size=(2, 50))
    cohens = cohen_kappa_score(marks, scores, labels=range(7), weights="quadratic")
    assert quadratic_weighted_kappa(marks, scores) == pytest.approx(cohens)


def test_halves_round_up():
    assert to_steps([0.05, 0.15, 0.25, 0.349], lowest=0, step=0.1).tolist() == [1, 2, 3, 3]


def test_an_interval_names_the_labels_inside_it_and_always_the_scores():
    assert labelled_interval(2.4, low=1.3, high=3.6) == (2, 3)
    assert labelled_interval(2.4, low=2.2, high=2.7) == (2, 2)


def test_a_groups_difference_is_in_everyones_standard_deviations():
    assert standardised_mean_difference([2, 2], [3, 3], population=[0, 2, 4]) == 0.5


def test_a_figure_that_the_data_leaves_undefined_is_none():
    same = agreement([3, 3], [3, 3], lowest=0, step=1)
    assert (same["kappa"], same["difference"], same["exact"]) == (None, None, 1)
    assert set(agreement([], [], lowest=0, step=1).values()) == {None}
