import re
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

from comprehension.engine.bitext import Bitext
from comprehension.engine.clusters import find_clusters
from comprehension.engine.features import FEATURES
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.puzzle import ANONYMOUS, Example
from comprehension.engine.simulation import Habits, SimulatedLearner
from comprehension.engine.training import REGULARISATION, fit
from comprehension.engine.vocabulary import Vocabulary
from tests.comprehension.engine import tiny
from tests.helpers import STORIES

PLANTED = {
    "speller": np.array([6.0, 1.0, 4.0, 2.0, 0.2, 0.2]),
    "listener": np.array([1.0, 5.0, 2.0, 2.0, 0.2, 0.9]),
}


@pytest.fixture(scope="module")
def recovered():
    """Six learners, who follow the model exactly, play the real game over one story."""
    rows, random = STORIES[:12], Random(0)
    # A copy of "und" is a dictionary word, not <COPY>, so it would not be stored as it was drawn.
    bitexts = [
        Bitext(re.sub(r"(\w) ", r"\1é ", r["foreign"]), r["english"], r["links"]) for r in rows
    ]
    vocabulary = Vocabulary.build(english=[row["english"] for row in rows], size=200)
    examples = []
    for number, strategy in enumerate(3 * list(PLANTED)):
        name = f"{strategy} {number}"
        learner = SimulatedLearner(name, PLANTED[strategy], vocabulary, random, Habits())
        for hit, bitext in enumerate(8 * bitexts):
            for puzzle, played in learner.play(MacaronicSentence.start(bitext), hit, "de"):
                examples.append(Example(puzzle, tuple(g.normal for g in played.guesses), (), hit))
    return fit(examples, vocabulary, FEATURES)


@pytest.mark.parametrize("strategy", PLANTED)
def test_planted_weights_are_recovered_from_simulated_play(recovered, strategy):
    own = [recovered.weights.of(name) for name in recovered.weights.personal if strategy in name]
    errors = np.abs(np.mean(own, axis=0) - PLANTED[strategy])
    assert (errors < [0.4, 0.4, 0.5, 0.5, 0.15, 0.15]).all(), errors


def test_planted_strategies_are_found_as_clusters(recovered):
    clusters = find_clusters(recovered.weights.personal, recovered.information)
    assert sorted(cluster.learners for cluster in clusters) == [
        ["listener 1", "listener 3", "listener 5"],
        ["speller 0", "speller 2", "speller 4"],
    ]


@pytest.mark.parametrize("learners", [5, 40])
def test_too_few_learners_or_one_cloud_of_them_give_no_clusters(learners):
    cloud = np.random.default_rng(0).normal(size=(learners, 6))
    assert find_clusters({str(n): own for n, own in enumerate(cloud)}, np.eye(6)) == []


def test_an_outlier_is_left_out_and_the_clusters_remain():
    centres = np.repeat(3 * np.eye(6)[:3], 10, axis=0)
    points = [*(centres + np.random.default_rng(0).normal(0, 0.3, centres.shape)), np.full(6, 9.0)]
    clusters = find_clusters({f"{n:02}": own for n, own in enumerate(points)}, np.eye(6))
    assert [len(cluster.learners) for cluster in clusters] == [10, 10, 10]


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
    weights = fit(examples, tiny.VOCABULARY, FEATURES, tolerance=1e-6).weights
    found = np.concatenate([weights.shared, weights.personal["a"], weights.personal["b"]])
    assert found == pytest.approx(minimize(loss, np.zeros(18)).x, abs=0.02)
