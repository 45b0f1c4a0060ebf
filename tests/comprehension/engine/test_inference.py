import numpy as np
import pytest

from comprehension.engine.batch import Batch
from comprehension.engine.features import FEATURES
from comprehension.engine.inference import Beliefs, weigh
from comprehension.engine.likelihood import log_likelihood, pseudo_likelihood
from tests.comprehension.engine import tiny

NO_PMI = tiny.WEIGHTS * [1, 1, 1, 1, 0, 2]


def batch(*puzzles):
    return Batch(puzzles, tiny.VOCABULARY, FEATURES)


def believed(puzzles, weights):
    both = batch(*puzzles)
    return Beliefs(both, weights, weigh(weights, both.local_features())).marginals


def finite_differences(function, weights, step=0.02):
    nudges = step * np.eye(len(weights))
    return np.array([(function(weights + d) - function(weights - d)) / (2 * step) for d in nudges])


@pytest.mark.parametrize(
    ("positions", "weights"),
    [
        ((0,), tiny.WEIGHTS),
        ((2, 3), tiny.WEIGHTS),
        ((3, 2), tiny.WEIGHTS),
        ((0, 5), tiny.WEIGHTS),
        ((2, 3, 4, 5), NO_PMI),
    ],
)
def test_without_loops_marginals_and_likelihood_equal_brute_force(positions, weights):
    puzzle = tiny.puzzle(*positions)
    assert believed([puzzle], weights) == pytest.approx(tiny.marginals(puzzle, weights), abs=1e-5)
    guesses = np.array([2, 5, 6, 1][: len(positions)])
    exact = np.log(tiny.joint(puzzle, weights)[tuple(guesses)])
    assert log_likelihood(batch(puzzle), guesses, weights).value == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("positions", [(0, 2, 3), (0, 2, 3, 5)])
def test_with_loops_marginals_are_close_to_brute_force(positions):
    puzzle = tiny.puzzle(*positions)
    exact = tiny.marginals(puzzle, tiny.WEIGHTS)
    assert believed([puzzle], tiny.WEIGHTS) == pytest.approx(exact, abs=0.005)
    # The factors between slots matter here by far more than that tolerance.
    alone = [tiny.Puzzle("a", (slot,), puzzle.context) for slot in puzzle.slots]
    assert np.abs(believed(alone, tiny.WEIGHTS) - exact).max() > 0.05


def test_a_puzzle_gets_the_same_beliefs_alone_as_in_a_batch():
    puzzles = [tiny.puzzle(0, 2, 3), tiny.puzzle(4), tiny.puzzle(0, 2, 3, 5), tiny.puzzle(2, 3)]
    alone = np.vstack([believed([puzzle], tiny.WEIGHTS) for puzzle in puzzles])
    assert believed(puzzles, tiny.WEIGHTS) == pytest.approx(alone, abs=1e-6)


@pytest.mark.parametrize("objective", [log_likelihood, pseudo_likelihood])
def test_the_gradient_equals_finite_differences(objective):
    both, guesses = batch(tiny.puzzle(0, 2, 3, 5), tiny.puzzle(2, 3)), np.array([2, 5, 6, 1, 0, 4])
    numeric = finite_differences(lambda w: objective(both, guesses, w).value, tiny.WEIGHTS)
    assert objective(both, guesses, tiny.WEIGHTS).gradient == pytest.approx(numeric, abs=2e-3)


def test_the_curvature_equals_finite_differences():
    one, guesses = batch(tiny.puzzle(0, 2, 3, 5)), np.array([2, 5, 6, 1])
    numeric = finite_differences(
        lambda w: pseudo_likelihood(one, guesses, w).gradient, tiny.WEIGHTS
    )
    assert pseudo_likelihood(one, guesses, tiny.WEIGHTS).curvature == pytest.approx(
        -numeric, abs=2e-3
    )


@pytest.mark.parametrize("scale", [-60, 60])
def test_extreme_weights_still_give_distributions(scale):
    marginals = believed([tiny.puzzle(0, 2, 3, 5)], tiny.WEIGHTS * scale)
    assert marginals.min() >= 0
    assert marginals.sum(axis=1) == pytest.approx(1, abs=1e-5)
