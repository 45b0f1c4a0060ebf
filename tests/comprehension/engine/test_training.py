import re
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from comprehension.engine.bitext import Bitext
from comprehension.engine.clusters import find_clusters
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import ANONYMOUS, Example
from comprehension.engine.simulation import STRATEGIES, SimulatedLearner
from comprehension.engine.training import REGULARISATION, TrainingSet
from comprehension.engine.vocabulary import Vocabulary
from tests.comprehension.engine import tiny
from tests.helpers import STORIES

PLANTED = {
    "speller": np.array([6.0, 1.0, 4.0, 2.0, 0.2, 0.2]),
    "listener": np.array([1.0, 5.0, 2.0, 2.0, 0.2, 0.9]),
}


def fit_to_simulated_play(strategies, rounds):
    """The learners follow the paper's model exactly, and play the real game over one story."""
    rows, random = STORIES[:12], Random(0)
    # A copy of "und" is a dictionary word, not <COPY>, so it would not be stored as it was drawn.
    bitexts = [
        Bitext(re.sub(r"(\w) ", r"\1é ", r["foreign"]), r["english"], r["links"]) for r in rows
    ]
    vocabulary = Vocabulary.build(english=[row["english"] for row in rows], size=200)
    examples = []
    for number, strategy in enumerate(strategies):
        weights = dict(zip(STRATEGIES["sound"], PLANTED[strategy], strict=True))
        learner = SimulatedLearner(f"{strategy} {number}", weights, vocabulary, random, "de")
        for hit, bitext in enumerate(rounds * bitexts, start=1_000 * number):
            for puzzle, played in learner.play(MacaronicSentence.start(bitext), hit):
                examples.append(Example(puzzle, tuple(g.normal for g in played.guesses), (), hit))
    return TrainingSet(examples, vocabulary, PRESETS["paper"]).fit()


@pytest.fixture(scope="module")
def two_kinds():
    return fit_to_simulated_play(3 * list(PLANTED), rounds=8)


@pytest.fixture(scope="module")
def all_alike():
    return fit_to_simulated_play(24 * ["speller"], rounds=1)


@pytest.mark.parametrize("strategy", PLANTED)
def test_planted_weights_are_recovered_from_simulated_play(two_kinds, strategy):
    weights = two_kinds.model.weights
    own = [weights.of(name) for name in weights.personal if strategy in name]
    errors = np.abs(np.mean(own, axis=0) - PLANTED[strategy])
    assert (errors < [0.4, 0.4, 0.5, 0.5, 0.15, 0.15]).all(), errors


def test_planted_strategies_are_found_as_clusters(two_kinds):
    clusters = find_clusters(
        two_kinds.model.weights.personal, two_kinds.guesses, two_kinds.information
    )
    assert sorted(cluster.learners for cluster in clusters) == [
        ["listener 1", "listener 3", "listener 5"],
        ["speller 0", "speller 2", "speller 4"],
    ]


def test_identical_learners_yield_no_clusters(all_alike):
    assert (
        find_clusters(all_alike.model.weights.personal, all_alike.guesses, all_alike.information)
        == []
    )


def test_held_out_guesses_choose_more_regularisation_when_learners_are_alike(two_kinds, all_alike):
    assert all_alike.regularisation >= 10 * two_kinds.regularisation


def test_training_finds_the_maximum_of_equation_8():
    random, learners = Random(1), [ANONYMOUS, "a", "b"]
    puzzles = [tiny.puzzle(*at, learner=who) for who in learners for at in [(2, 3), (0, 5)]]
    guesses = [[(random.randrange(8), random.randrange(8)) for _ in range(8)] for _ in puzzles]
    tables = [np.array([tiny.features(p, g) for g in np.ndindex(8, 8)]) for p in puzzles]

    def loss(flat):
        shared, *own = flat.reshape(3, 6)
        total = REGULARISATION * flat @ flat
        for puzzle, made, table in zip(puzzles, guesses, tables, strict=True):
            scores = table @ (shared + [0, *own][learners.index(puzzle.learner)])
            total -= sum(scores[8 * x + y] - np.logaddexp.reduce(scores) for x, y in made)
        return total

    examples = [
        Example(puzzle, (tiny.WORDS[x], tiny.WORDS[y]), (), 0)
        for puzzle, made in zip(puzzles, guesses, strict=True)
        for x, y in made
    ]
    data = TrainingSet(examples[:30], tiny.VOCABULARY, PRESETS["paper"])
    data.add(examples[30:])
    weights = data.fit(tolerance=1e-7).model.weights
    found = np.concatenate([weights.shared, weights.personal["a"], weights.personal["b"]])
    assert found == pytest.approx(minimize(loss, np.zeros(18)).x, abs=0.02)
    assert not data.fit(without=["history"]).model.weights.of("a")[2:4].any()
