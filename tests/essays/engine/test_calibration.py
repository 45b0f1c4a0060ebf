import numpy as np
import pytest

from essays.engine.calibration import Calibration
from essays.engine.targets import MarkRange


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
    calibration = Calibration.fit(scores, 20 + 3 * scores + 2 * noise, MarkRange(0, 40))
    assert (calibration.slope, calibration.intercept) == pytest.approx((3, 20), abs=0.1)


def test_a_backward_fit_keeps_the_order_but_stays_near_the_mean():
    scores = np.linspace(0, 1, 30)
    marks = Calibration.fit(scores, 40 - 40 * scores, MarkRange(0, 40)).to_marks(scores)
    assert (np.diff(marks) > 0).all()
    assert marks == pytest.approx(20, abs=1.1)


def test_equal_scores_give_the_mean_mark():
    calibration = Calibration.fit(np.zeros(3), np.array([1.0, 2.0, 6.0]), MarkRange(0, 10))
    assert calibration.to_marks(np.array([5.0])) == pytest.approx([3])


@pytest.mark.parametrize("count", [5, 20, 500])
def test_four_new_marks_in_five_fall_inside_the_interval(count):
    random, inside = np.random.default_rng(0), []
    for _ in range(200):
        scores, noise = random.normal(size=(2, count + 20))
        marks = 50 + 7 * scores + 7 * noise
        calibration = Calibration.fit(scores[:count], marks[:count], MarkRange(0, 100))
        low, high = np.transpose([*map(calibration.interval, calibration.to_marks(scores[count:]))])
        inside.append((low <= marks[count:]) & (marks[count:] <= high))
    assert np.mean(inside) == pytest.approx(0.8, abs=0.05)


def test_an_interval_passes_only_bounds_that_were_guessed_from_few_marks():
    scores, marks = np.arange(5.0), np.array([0.0, 5, 1, 8, 4])
    declared = Calibration.fit(scores, marks, MarkRange(0, 8))
    guessed = Calibration.fit(scores, marks, MarkRange(0, 8, is_declared=False))
    assert (declared.interval(7.9)[1], guessed.interval(7.9)[1]) == (8, 10)
    assert guessed.interval(0.1)[0] == 0


def test_many_marks_bend_the_line_and_it_still_rises():
    scores, noise = np.random.default_rng(0).normal(size=(2, 3000))
    marks = 20 + 10 * np.tanh(2 * scores) + noise
    calibration = Calibration.fit(scores, marks, MarkRange(0, 40))
    line = np.polyval(np.polyfit(scores, marks, 1), scores)
    assert (marks - calibration.to_marks(scores)).std() < 0.6 * (marks - line).std()
    assert (np.diff(calibration.to_marks(np.linspace(-5, 5, 1000))) > 0).all()


def test_the_outer_labels_are_given_about_as_often_as_teachers_give_them():
    scores, noise = np.random.default_rng(0).normal(size=(2, 3000))
    marks = (2.5 + 1.2 * scores + 0.6 * noise).round().clip(0, 5)

    def outer_share(labelled):
        scale = MarkRange(0, 5, is_labelled=labelled)
        return np.isin(
            Calibration.fit(scores, marks, scale).to_marks(scores).round(), (0, 5)
        ).mean()

    assert outer_share(False) < 0.1 < outer_share(True)
    assert outer_share(True) == pytest.approx(np.isin(marks, (0, 5)).mean(), abs=0.04)
