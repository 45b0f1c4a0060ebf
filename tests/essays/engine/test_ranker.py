import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from essays.engine.pairs import Pairs, Violations
from essays.engine.ranker import fit_ranker, objective


def simulated(essays, features, levels):
    random = np.random.default_rng(0)
    rows = random.normal(size=(essays, features))
    quality = rows @ random.normal(size=features) + random.normal(size=essays)
    return rows, quality.argsort().argsort() * levels // essays


def test_two_essays_worked_by_hand():
    # ½w² + 2(1 − w)² is least at w = 4/5.
    weights = fit_ranker(np.array([[1.0], [0.0]]), np.array([5, 3]), cost=2)
    assert weights == pytest.approx([0.8])


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(-6, 6)), min_size=1, max_size=25))
def test_sums_equal_those_over_listed_pairs(essays):
    marks, scores = np.array(essays).T / 2  # Halves give ties, and pairs right on the margin.
    ordered = marks[:, None] > marks
    shortfalls = ordered * np.maximum(0, 1 - (scores[:, None] - scores))
    violations = Violations(Pairs(marks), scores)
    assert Pairs(marks).count == ordered.sum()
    assert violations.loss == pytest.approx((shortfalls**2).sum())
    assert violations.gradient == pytest.approx(2 * (shortfalls.sum(0) - shortfalls.sum(1)))


def test_the_hessian_matches_finite_differences():
    random = np.random.default_rng(0)
    pairs = Pairs(random.integers(6, size=20))
    scores, direction = random.normal(size=(2, 20))
    hessian = approx_fprime(scores, lambda near: Violations(pairs, near).gradient, 1e-6)
    product = 2 * Violations(pairs, scores).differences(direction)
    assert product == pytest.approx(hessian @ direction, abs=1e-5)


@pytest.mark.parametrize("container", [np.asarray, csr_array])
@pytest.mark.parametrize(
    ("essays", "features", "levels", "cost"), [(60, 8, 2, 1), (60, 8, 60, 0.01), (25, 90, 7, 1)]
)
def test_reaches_the_optimum_of_linear_svc_on_pairs(container, essays, features, levels, cost):
    rows, marks = simulated(essays, features, levels)
    better, worse = np.nonzero(marks[:, None] > marks)
    differences = rows[better] - rows[worse]
    svm = LinearSVC(C=cost / 2, fit_intercept=False, dual=False, tol=1e-10)
    svm.fit(np.vstack([differences, -differences]), np.repeat([1, -1], len(differences)))
    theirs = svm.coef_[0]
    least = theirs @ theirs / 2 + cost * (np.maximum(0, 1 - differences @ theirs) ** 2).sum()

    ours = fit_ranker(container(rows), marks, cost, tolerance=1e-10)
    assert objective(rows, marks, cost, ours) == pytest.approx(least, rel=1e-7)
    assert ours == pytest.approx(theirs, abs=1e-3)
    assert objective(rows, marks, cost, fit_ranker(rows, marks, cost)) <= least * 1.0001


def test_only_the_order_of_marks_matters():
    rows, marks = simulated(40, 5, 6)
    assert np.array_equal(fit_ranker(rows, marks, 1), fit_ranker(rows, np.exp(marks), 1))


def test_equal_marks_give_no_weights():
    assert not fit_ranker(np.eye(3), np.ones(3), cost=1).any()


def test_fits_more_pairs_than_memory_could_list():
    rows, marks = simulated(50_000, 3, 40)
    assert Pairs(marks).count > 1e9
    assert np.corrcoef(rows @ fit_ranker(rows, marks, cost=1e-6), marks)[0, 1] > 0.5


def test_a_prior_is_the_answer_without_pairs_and_the_centre_with_them():
    features, prior = np.array([[1.0, 0.0], [0.0, 0.0]]), np.array([-1.0, 5.0])
    assert fit_ranker(features, np.array([2.0, 2.0]), 1, prior=prior).tolist() == [-1, 5]
    # ½(w + 1)² + (1 − w)² is least at w = 1/3. No pair bears on the second weight.
    weights = fit_ranker(features, np.array([2.0, 1.0]), 1, prior=prior, tolerance=1e-12)
    assert weights == pytest.approx([1 / 3, 5])
