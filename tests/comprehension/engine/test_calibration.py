import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from comprehension.engine.calibration import area_under_curve, calibration_error, reliability


def test_reliability_on_a_worked_example():
    chances, happened = np.array([0.02, 0.08, 0.7, 0.7, 1.0]), np.array([0, 0, 1, 0, 1])
    bands = [(0, 2, 0.05, 0), (0.7, 2, 0.7, 0.5), (0.9, 1, 1, 1)]
    assert np.array(reliability(chances, happened)) == pytest.approx(np.array(bands))
    assert calibration_error(chances, happened) == pytest.approx((2 * 0.05 + 2 * 0.2) / 5)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=20))
def test_the_area_under_the_curve_is_scikit_learns(pairs):
    chances, happened = np.array(pairs, dtype=float).reshape(-1, 2).T
    expected = pytest.approx(roc_auc_score(happened, chances)) if len({*happened}) == 2 else None
    assert area_under_curve(chances, happened) == expected
