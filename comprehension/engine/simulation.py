"""Simulated learners: they sample their guesses from the CRF, with planted weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.features import features_in, side
from comprehension.engine.game import Round, boxes_required, play_round
from comprehension.engine.inference import weigh
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.normalisation import BLANK, COPY
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import History, Puzzle, puzzle_from
from comprehension.engine.rubric import Feedback
from comprehension.engine.vocabulary import BLANK_ID, COPY_ID, Vocabulary
from language.lexicon import frequency

# Weights for spelling, sound, rewarded guesses, rejected guesses, PMI and adjacent PMI.
STRATEGIES = {
    "spelling": (11.0, 1.0, 2.0, 3.0, 0.1, 0.2),
    "sound": (2.0, 9.0, 2.0, 3.0, 0.1, 0.2),
    "context": (4.0, 2.0, 2.0, 3.0, 0.4, 1.0),
    "memory": (5.0, 3.0, 8.0, 5.0, 0.1, 0.2),
}
_INDIVIDUALITY = 0.05
_GIBBS_SWEEPS = 3
_FEATURES = features_in(PRESETS["paper"])


@dataclass(frozen=True)
class Habits:
    """What people do that the six features miss, as additions to a candidate's score."""

    reference: float = 0
    log_frequency: float = 0
    blank: float = 0
    copy: float = 0


# With the six features alone, a learner mostly copies the foreign word and is hardly ever right.
LIFELIKE = Habits(reference=3.0, log_frequency=0.4, blank=8.0, copy=-4.0)


def planted_weights(strategy: str, random: Random) -> np.ndarray:
    return np.array([weight * random.gauss(1, _INDIVIDUALITY) for weight in STRATEGIES[strategy]])


class SimulatedLearner:
    def __init__(
        self,
        name: str,
        weights: np.ndarray,
        vocabulary: Vocabulary,
        random: Random,
        habits: Habits = LIFELIKE,
    ) -> None:
        self.name, self.weights, self.vocabulary, self.random = name, weights, vocabulary, random
        self.habits, self.history = habits, History()
        log_frequencies = np.log([frequency(word, "en") for word in vocabulary.words])
        self._bias = habits.log_frequency * (log_frequencies - log_frequencies.mean())
        self._bias[[BLANK_ID, COPY_ID]] = habits.blank, habits.copy

    def play(
        self, sentence: MacaronicSentence, hit: int, language: str
    ) -> Iterator[tuple[Puzzle, Round]]:
        """Play one HIT to its end under the game's rules."""
        references = sentence.bitext.references()
        while sentence.boxes:
            shown = sentence.pieces()
            boxes = [piece for piece in shown if piece.kind == "box"]
            puzzle = puzzle_from(self.name, shown, references, self.history, hit)
            words: list[str] = []
            while sum(word != BLANK for word in words) < boxes_required(sentence):
                words = self._sample(puzzle)
            typed = {
                box.token: {BLANK: "", COPY: box.text}.get(word, word)
                for box, word in zip(boxes, words, strict=True)
            }
            played = play_round(sentence, typed, language, self.random)
            for guess in played.guesses:
                correct = guess.feedback is Feedback.CORRECT
                self.history.record(hit, guess.foreign, guess.normal, correct)
            yield puzzle, played

    def _sample(self, puzzle: Puzzle) -> list[str]:
        """Gibbs sampling from the joint distribution of equation 1."""
        batch = Batch([puzzle], self.vocabulary, _FEATURES)
        local = weigh(self.weights, batch.local_features())
        local += self._bias
        for row, hidden in zip(local, puzzle.slots, strict=True):
            row[[self.vocabulary.ids[word] for word in hidden.reference]] += self.habits.reference
        tables = {where: (self.weights[n], table) for n, where, table in batch.pair_tables()}
        positions = np.array([slot.position for slot in puzzle.slots])
        sides = side(positions - positions[:, None]).tolist()
        chosen: dict[int, int] = {}
        for _ in range(_GIBBS_SWEEPS if len(local) > 1 else 1):
            for slot in range(len(local)):
                scores = local[slot].copy()
                for other, word in chosen.items():
                    if other != slot:
                        weight, table = tables[sides[other][slot]]
                        row = slice(table.indptr[word], table.indptr[word + 1])
                        scores[table.indices[row]] += weight * table.data[row]
                cumulative = np.exp(scores - scores.max()).cumsum(dtype=float)
                chosen[slot] = int(cumulative.searchsorted(self.random.random() * cumulative[-1]))
        return [self.vocabulary.words[word] for word in chosen.values()]
