import numpy as np
import pytest

from essays.engine.metrics import paired_p_value, pearson, rmse, spearman, williams_test


def test_worked_examples():
    assert pearson([1, 2, 3], [1, 3, 2]) == pytest.approx(0.5)
    assert spearman([1, 2, 3], [1, 10, 1000]) == pytest.approx(1)
    assert spearman([1, 1, 2], [1, 2, 3]) == pytest.approx(3**0.5 / 2)
    assert rmse([0, 0], [1, 7]) == pytest.approx(5)


def test_undefined_figures_are_none():
    assert pearson([1, 2, 3], [0.1, 0.1, 0.1]) is None
    assert spearman([1], [2]) is None
    assert rmse([], []) is None
    assert paired_p_value([1, 2, 3], [1, 3, 2], [3, 1, 2]) is None


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="2 marks but 1 scores"):
        rmse([1, 2], [1])


def test_williams_test_worked_example():
    # |R| = 0.72, so t = 0.3·√(102·1.1 / (2·0.72·1.02 + 0.35²·0.9³)) = 2.546, on 100 degrees.
    assert williams_test(0.5, 0.2, 0.1, 103) == pytest.approx(0.0124, abs=1e-4)


def test_a_system_does_not_differ_from_itself():
    assert paired_p_value([1, 2, 3, 4], [1, 3, 2, 4], [1, 3, 2, 4]) == 1


def test_equally_good_systems_differ_one_time_in_twenty():
    draws = np.random.default_rng(0).normal(size=(1500, 4, 40))
    p = [paired_p_value(m, m + shared + a, m + shared + b) for m, shared, a, b in draws]
    assert np.mean(np.array(p) < 0.05) == pytest.approx(0.05, abs=0.015)
