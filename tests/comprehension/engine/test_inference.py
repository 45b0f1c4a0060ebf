import numpy as np
import pytest

from comprehension.engine import inference
from comprehension.engine.likelihood import log_likelihood
from comprehension.engine.puzzle import Example
from comprehension.engine.shortlists import draw_shortlists
from tests.comprehension.engine import tiny

NO_PMI = tiny.WEIGHTS * [1, 1, 1, 1, 0, 2]
# Longer than the vocabulary, so that every word is on every list.
WHOLE = 10_000


@pytest.fixture
def every_word_is_likely(monkeypatch):
    monkeypatch.setattr(inference, "LIKELY", 0)


def believed(puzzles, weights):
    found = dict(tiny.model(weights).predict_all(puzzles))
    return np.array([each.marginals for index in sorted(found) for each in found[index]])


def shortlists(guessed, size=WHOLE):
    examples = [Example(p, tuple(tiny.WORDS[g] for g in made), (), 0) for p, made in guessed]
    return draw_shortlists([examples], tiny.model(), size, lambda _: None)[0]


def finite_differences(function, weights, step=0.02):
    nudges = step * np.eye(len(weights))
    return np.array([(function(weights + d) - function(weights - d)) / (2 * step) for d in nudges])


@pytest.mark.usefixtures("every_word_is_likely")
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
    guesses = (2, 5, 6, 1)[: len(positions)]
    found = log_likelihood(shortlists([(puzzle, guesses)]), weights, False).value
    assert found == pytest.approx(np.log(tiny.joint(puzzle, weights)[guesses]), abs=1e-4)


@pytest.mark.parametrize("positions", [(0, 2, 3), (0, 2, 3, 5)])
def test_with_loops_marginals_are_close_to_brute_force(positions):
    puzzle = tiny.puzzle(*positions)
    exact = tiny.marginals(puzzle, tiny.WEIGHTS)
    assert believed([puzzle], tiny.WEIGHTS) == pytest.approx(exact, abs=0.005)
    # The factors between slots matter here by far more than that tolerance.
    alone = [tiny.Puzzle("a", (slot,), puzzle.context) for slot in puzzle.slots]
    assert np.abs(believed(alone, tiny.WEIGHTS) - exact).max() > 0.05


@pytest.mark.parametrize("positions", [(2, 3), (3, 2), (0, 5)])
def test_unlikely_words_still_send_their_message(monkeypatch, positions):
    monkeypatch.setattr(inference, "LIKELY", 2)
    puzzle = tiny.puzzle(*positions)
    exact = tiny.marginals(puzzle, tiny.WEIGHTS)
    assert believed([puzzle], tiny.WEIGHTS) == pytest.approx(exact, abs=1e-5)


def test_a_puzzle_gets_the_same_beliefs_alone_as_in_a_batch():
    puzzles = [tiny.puzzle(0, 2, 3), tiny.puzzle(4), tiny.puzzle(0, 2, 3, 5), tiny.puzzle(2, 3)]
    alone = np.vstack([believed([puzzle], tiny.WEIGHTS) for puzzle in puzzles])
    assert believed(puzzles, tiny.WEIGHTS) == pytest.approx(alone, abs=1e-6)


@pytest.mark.parametrize("size", [WHOLE, 4])
def test_the_gradient_equals_finite_differences(size):
    lists = shortlists([(tiny.puzzle(0, 2, 3, 5), (2, 5, 6, 1)), (tiny.puzzle(2, 3), (0, 4))], size)
    numeric = finite_differences(lambda w: log_likelihood(lists, w, False).value, tiny.WEIGHTS)
    assert log_likelihood(lists, tiny.WEIGHTS, False).gradient == pytest.approx(numeric, abs=2e-3)


def test_the_curvature_of_single_guesses_equals_finite_differences():
    lists = shortlists([(tiny.puzzle(0), (2,)), (tiny.puzzle(5), (7,))])
    numeric = finite_differences(lambda w: log_likelihood(lists, w, False).gradient, tiny.WEIGHTS)
    assert log_likelihood(lists, tiny.WEIGHTS, True).curvature == pytest.approx(-numeric, abs=2e-3)


def test_short_lists_leave_the_gradient_unbiased_at_the_true_weights():
    puzzle, truth = tiny.puzzle(2, 3), tiny.WEIGHTS * [0.3, 1.5, 0.5, 1, 1, 1.5]
    drawn = np.random.default_rng(0).choice(64, 20_000, p=tiny.joint(puzzle, truth).ravel())
    lists = shortlists([(puzzle, divmod(both, 8)) for both in drawn], size=3)
    assert len(lists.offsets) < 4.5 * len(lists.guessed_cells)
    assert np.abs(log_likelihood(lists, truth, False).gradient / len(drawn)).max() < 0.015
    uncorrected = lists._replace(offsets=0 * lists.offsets)
    assert np.abs(log_likelihood(uncorrected, truth, False).gradient / len(drawn)).max() > 0.04


@pytest.mark.parametrize("scale", [-60, 60])
def test_extreme_weights_still_give_distributions(scale):
    marginals = believed([tiny.puzzle(0, 2, 3, 5)], tiny.WEIGHTS * scale)
    assert marginals.min() >= 0
    assert marginals.sum(axis=1) == pytest.approx(1, abs=1e-5)
