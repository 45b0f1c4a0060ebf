"""Simulated learners: they sample their guesses from the CRF, with planted weights."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.classmates import ClassHabits
from comprehension.engine.features import FEATURES
from comprehension.engine.game import Round, boxes_required, play_round
from comprehension.engine.history import History
from comprehension.engine.macaronic import MacaronicSentence, Piece
from comprehension.engine.normalisation import BLANK, COPY
from comprehension.engine.puzzle import Puzzle, puzzle_from
from comprehension.engine.rubric import Earnings
from comprehension.engine.scoring import LocalFeatures
from comprehension.engine.vocabulary import AFTER, APART, BEFORE, Vocabulary

SECONDS_A_ROUND = 40
_PAPERS = ("orthographic", "pronunciation", "positive_history", "negative_history", "pmi", "pmi1")
STRATEGIES = {
    name: dict(zip(_PAPERS, weights, strict=True))
    for name, weights in {
        "spelling": (11.0, 1.0, 2.0, 3.0, 0.1, 0.2),
        "sound": (2.0, 9.0, 2.0, 3.0, 0.1, 0.2),
        "context": (4.0, 2.0, 2.0, 3.0, 0.4, 1.0),
        "memory": (5.0, 3.0, 8.0, 5.0, 0.1, 0.2),
    }.items()
}
# With the paper's six alone, a learner mostly copies the foreign word and is hardly ever right.
HABITS = {
    "reference": 3.0,
    "frequency": 0.4,
    "commonest": 0.4,
    "blank": 7.7,
    "copy": -4.3,
    "revealed": 0.5,
    "fresh": 1.5,
    "relative": 1.5,
}
_INDIVIDUALITY = 0.05
_GIBBS_SWEEPS = 3


def planted_weights(strategy: str, random: Random) -> dict[str, float]:
    own = {name: w * random.gauss(1, _INDIVIDUALITY) for name, w in STRATEGIES[strategy].items()}
    return own | HABITS


class SimulatedLearner:
    def __init__(
        self,
        name: str,
        weights: Mapping[str, float],
        vocabulary: Vocabulary,
        random: Random,
        language: str,
    ) -> None:
        """`weights` are by the feature's name, and include the paper's six."""
        self.name, self.weights, self.vocabulary, self.random = name, weights, vocabulary, random
        self.history, self.clock = History(language), 0.0

    def play(self, sentence: MacaronicSentence, hit: int) -> Iterator[tuple[Puzzle, Round]]:
        """Play one HIT to its end under the game's rules. Each round moves `clock` on."""
        references, earnings = sentence.bitext.references(), Earnings()
        while sentence.boxes:
            self.clock += SECONDS_A_ROUND
            shown = sentence.pieces()
            boxes = [piece for piece in shown if piece.kind == "box"]
            puzzle = puzzle_from(self.name, shown, references, self.history, self.clock, hit)
            scores, words = self._scores(puzzle), [BLANK]
            while sum(word != BLANK for word in words) < boxes_required(sentence):
                words = self._sample(scores, puzzle)
            typed = {
                box.token: {BLANK: "", COPY: box.text}.get(word, word)
                for box, word in zip(boxes, words, strict=True)
            }
            played = play_round(sentence, typed, self.history.language, self.random, earnings)
            self.history.record_round(hit, self.clock, played.guesses, played.clues)
            yield puzzle, played

    def misread(self, shown: Sequence[Piece], references: Mapping[int, str]) -> list[int]:
        """The foreign tokens that they do not understand. Reading alone teaches them nothing."""
        puzzle = puzzle_from(self.name, shown, references, self.history, self.clock)
        guesses = self._sample(self._scores(puzzle), puzzle) if puzzle.slots else []
        boxes = (piece.token for piece in shown if piece.kind == "box")
        made = zip(boxes, puzzle.slots, guesses, strict=True)
        return [token for token, slot, guess in made if guess not in slot.meaning]

    def _scores(self, puzzle: Puzzle) -> np.ndarray:
        batch = Batch.of_puzzles([puzzle], self.vocabulary, ClassHabits.unknown())
        local = LocalFeatures(batch, [FEATURES[name] for name in self.weights])
        return local.scores(np.array(list(self.weights.values())))

    def _sample(self, local: np.ndarray, puzzle: Puzzle) -> list[str]:
        """Gibbs sampling from the joint distribution of equation 1."""
        table, positions = self.vocabulary.pairs, [slot.position for slot in puzzle.slots]
        chosen: dict[int, int] = {}
        for _ in range(_GIBBS_SWEEPS if len(local) > 1 else 1):
            for slot in range(len(local)):
                scores = local[slot].copy()
                for other, word in chosen.items():
                    if other != slot:
                        side = {1: AFTER, -1: BEFORE}.get(positions[slot] - positions[other], APART)
                        row = side * table.words + word
                        entries = slice(table.starts[row], table.starts[row + 1])
                        weight = self.weights["pmi" if side == APART else "pmi1"]
                        scores[table.others[entries]] += weight * table.values[entries]
                cumulative = np.exp(scores - scores.max()).cumsum(dtype=float)
                chosen[slot] = int(cumulative.searchsorted(self.random.random() * cumulative[-1]))
        return [self.vocabulary.words[word] for word in chosen.values()]
