"""A vocabulary small enough to enumerate, and the CRF written out from the paper's equations."""

import math
from itertools import combinations, product

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy import sparse

from comprehension.engine.classmates import ClassHabits
from comprehension.engine.features import features_in
from comprehension.engine.history import Memory
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Observed, Puzzle, Slot
from comprehension.engine.vocabulary import SYMBOLS, Vocabulary
from comprehension.engine.weights import Weights
from language.cooccurrence import Associations
from language.pronunciation import pronounce

WORDS = [*SYMBOLS, "house", "mouse", "hound", "hand", "garden", "the"]
WEIGHTS = np.array([1.5, 1.0, 2.0, 1.2, 0.4, 0.7])

_random = np.random.default_rng(0)
_PMI, _PMI1 = _random.normal(size=(2, 8, 8)) * (_random.random((2, 8, 8)) < 0.5)
_PMI = np.triu(_PMI) + np.triu(_PMI, 1).T
VOCABULARY = Vocabulary(
    WORDS, Associations(*(sparse.csr_array(table, dtype=np.float32) for table in (_PMI, _PMI1)))
)


def model(weights=WEIGHTS, personal=None):
    features = features_in(PRESETS["paper"].groups)
    return ComprehensionModel(
        features, VOCABULARY, ClassHabits.unknown(), Weights(weights, personal or {})
    )


def puzzle(*positions, learner="a"):
    slots = [
        Slot(0, "haus", ("house",), memory=Memory(rewarded=frozenset({"house"}))),
        Slot(0, "hund", ("hound",), memory=Memory(rejected=frozenset({"hand"}))),
        Slot(0, "garten", ("garden",)),
        Slot(0, "maus", ("mouse",), ipa="maʊs"),
    ]
    placed = tuple(slot._replace(position=at) for slot, at in zip(slots, positions, strict=False))
    return Puzzle(learner, placed, (Observed(1, "the"), Observed(6, "garden")))


def features(puzzle, guesses):
    def likeness(e, f):
        return 1 - Levenshtein.distance(e, f) / max(len(e), len(f))

    total = np.zeros(6)
    for slot, guess in zip(puzzle.slots, guesses, strict=True):
        word = {"<BLANK>": "", "<COPY>": slot.foreign}.get(WORDS[guess], WORDS[guess])
        heard = pronounce(slot.foreign, slot.ipa)
        total[0] += likeness(word, slot.foreign)
        total[1] += likeness(heard if WORDS[guess] == "<COPY>" else pronounce(word), heard)
        total[2] += WORDS[guess] in slot.memory.rewarded
        total[3] -= WORDS[guess] in slot.memory.rejected
    hidden = [(slot.position, guess) for slot, guess in zip(puzzle.slots, guesses, strict=True)]
    observed = [(position, WORDS.index(word)) for position, word in puzzle.context]
    for pair in [*combinations(hidden, 2), *product(hidden, observed)]:
        (i, x), (j, y) = sorted(pair)
        total[4:] += (0, _PMI1[x, y]) if j - i == 1 else (_PMI[x, y], 0)
    return total


def joint(puzzle, weights):
    """The probability of every combination of guesses, with an axis for each slot."""
    scores = np.zeros((len(WORDS),) * len(puzzle.slots))
    for guesses in np.ndindex(scores.shape):
        scores[guesses] = math.exp(weights @ features(puzzle, guesses))
    return scores / scores.sum()


def marginals(puzzle, weights):
    table = joint(puzzle, weights)
    return np.array([table.sum(axis=tuple({*range(table.ndim)} - {n})) for n in range(table.ndim)])
