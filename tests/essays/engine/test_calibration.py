import numpy as np
import pytest

from essays.engine.calibration import Calibration


def test_worked_example():
    # The outer twentieths of the scale bend: 40 is 2 past 38, which becomes 2·2/(2 + 2).
    marks = Calibration(slope=10, intercept=20, low=0, high=40).to_marks(np.array([-2, 0, 1, 2]))
    assert marks == pytest.approx([1, 20, 30, 39])


def test_far_scores_stay_on_the_scale_and_in_order():
    marks = Calibration(10, 20, 0, 40).to_marks(np.linspace(-1000, 1000, 20_001))
    assert (np.diff(marks) > 0).all()
    assert 0 < marks[0] < marks[-1] < 40


def test_many_essays_give_the_least_squares_line():
    scores, noise = np.random.default_rng(0).normal(size=(2, 5000))
    calibration = Calibration.fit(scores, 20 + 3 * scores + 2 * noise, (0, 40))
    assert (calibration.slope, calibration.intercept) == pytest.approx((3, 20), abs=0.1)


def test_a_backward_fit_keeps_the_order_but_stays_near_the_mean():
    scores = np.linspace(0, 1, 30)
    marks = Calibration.fit(scores, 40 - 40 * scores, (0, 40)).to_marks(scores)
    assert (np.diff(marks) > 0).all()
    assert marks == pytest.approx(20, abs=1.1)


def test_equal_scores_give_the_mean_mark():
    calibration = Calibration.fit(np.zeros(3), np.array([1.0, 2.0, 6.0]), (0, 10))
    assert calibration.to_marks(np.array([5.0])) == pytest.approx([3])
