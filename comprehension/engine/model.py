"""A model and its predictions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from comprehension.engine.attempts import key_words
from comprehension.engine.batch import Batch, slots_per_batch
from comprehension.engine.classmates import ClassHabits
from comprehension.engine.features import features_in
from comprehension.engine.features.kinds import Feature
from comprehension.engine.inference import marginals
from comprehension.engine.presets import DEFAULT_PRESET, PRESETS
from comprehension.engine.puzzle import Puzzle, Slot
from comprehension.engine.scoring import LocalFeatures, pair_columns
from comprehension.engine.vocabulary import BLANK_ID, COPY_ID, OTHER, Vocabulary
from comprehension.engine.weights import Weights, baseline_from
from language.lexicon import in_english_letters
from language.threads import map_in_threads, one_thread


@dataclass(frozen=True)
class Prediction:
    """The distribution of a learner's guess at one slot."""

    slot: Slot
    vocabulary: Vocabulary
    marginals: np.ndarray

    def chance_of(self, normal_guess: str) -> float:
        number = self.vocabulary.ids.get(normal_guess)
        return 0.0 if number is None else float(self.marginals[number])

    @property
    def p_correct(self) -> float | None:
        """The chance of typing the reference, or a main word of it. A blank is wrong."""
        if not self.slot.reference:
            return None
        answers = key_words(self.slot.reference)
        copied = self.marginals[COPY_ID] if self.slot.foreign in answers else 0
        return min(sum(map(self.chance_of, answers)) + float(copied), 1.0)

    @property
    def p_blank(self) -> float:
        return float(self.marginals[BLANK_ID])

    def over_words(self) -> np.ndarray:
        """The distribution given that the learner guesses a word of the vocabulary."""
        chances = self.marginals * self.vocabulary.is_word
        return chances / chances.sum()

    def top(self, count: int) -> list[tuple[str, float]]:
        """The likeliest words, with their chances given that the learner guesses.

        A model with no weights for the symbols takes <COPY> for a perfect cognate, and would put
        it first everywhere. Only one that has them lists a copy, as it would be typed.
        """
        chances, words, copy = self.over_words(), self.vocabulary.words, ""
        if OTHER in self.vocabulary.ids:
            guessed = max(self.marginals[BLANK_ID + 1 :].sum(), 1e-30)
            chances = self.marginals * self.vocabulary.is_word / guessed
            if copy := " ".join(map(in_english_letters, self.slot.foreign.split())).strip():
                chances[self.vocabulary.ids.get(copy, COPY_ID)] += self.marginals[COPY_ID] / guessed
        lowest = np.partition(chances, -min(count, len(chances)))[-min(count, len(chances))]
        ids = np.flatnonzero((chances >= lowest) & (chances > 0))
        # Of equals, the first in the vocabulary comes first.
        ids = ids[np.argsort(-chances[ids], kind="stable")[:count]]
        return [(copy if i == COPY_ID else words[i], float(chances[i])) for i in ids]


@dataclass(frozen=True)
class ComprehensionModel:
    features: Sequence[Feature]
    vocabulary: Vocabulary
    habits: ClassHabits
    weights: Weights

    @classmethod
    def untrained(cls) -> "ComprehensionModel":
        """The default preset, with each weight at its prior."""
        features = features_in(PRESETS[DEFAULT_PRESET].groups)
        priors = np.array([feature.prior for feature in features], dtype=float)
        weights = Weights(priors, baseline=baseline_from(priors, features))
        vocabulary = Vocabulary.without_pmi().including([OTHER])
        return cls(features, vocabulary, ClassHabits.unknown(), weights)

    def uses(self, group: str) -> bool:
        return any(feature.group == group for feature in self.features)

    def predict(self, puzzle: Puzzle) -> list[Prediction]:
        return dict(self.predict_all([puzzle])).get(0, [])

    def predict_all(self, puzzles: Sequence[Puzzle]) -> Iterator[tuple[int, list[Prediction]]]:
        """Each puzzle's index with a prediction for each slot, in no set order."""
        vocabulary = self.vocabulary.including(_words_suggested(puzzles))

        def infer(group: list[int]) -> list[tuple[int, list[Prediction]]]:
            batch = Batch.of_puzzles([puzzles[index] for index in group], vocabulary, self.habits)
            weights = self.weights.of(batch.puzzles[0].learner)
            scores = LocalFeatures(batch, self.features, self.weights.baseline).scores(weights)
            rows = iter(marginals(batch, scores, weights[pair_columns(self.features)]))
            return [
                (index, [Prediction(slot, vocabulary, next(rows)) for slot in puzzles[index].slots])
                for index in group
            ]

        with one_thread():  # Even for a lone batch, whose products are too small to share out.
            batches = self._batches(puzzles, slots_per_batch(vocabulary))
            for results in map_in_threads(infer, batches):
                yield from results

    def _batches(self, puzzles: Sequence[Puzzle], most_slots: int) -> list[list[int]]:
        """Indexes of puzzles that use the same weights, with the same first words together."""
        by_weights = defaultdict(list)
        for index, puzzle in enumerate(puzzles):
            if puzzle.slots:
                by_weights[puzzle.learner in self.weights.personal and puzzle.learner].append(index)
        groups: list[list[int]] = []
        for indexes in by_weights.values():
            filled = most_slots
            if all(len(puzzles[index].slots) == 1 for index in indexes):
                indexes.sort(key=lambda index: puzzles[index].slots[0].foreign)
            for index in indexes:
                if filled >= most_slots:
                    groups.append([])
                    filled = 0
                groups[-1].append(index)
                filled += len(puzzles[index].slots)
        return groups


def _words_suggested(puzzles: Sequence[Puzzle]) -> set[str]:
    """They may be new since training. Each is a candidate only at the slot that suggests it."""
    words: set[str] = set()
    for puzzle in puzzles:
        for slot in puzzle.slots:
            memory = slot.memory
            traces = memory.learned + memory.learned_of_relatives + memory.wrong_before
            words.update(slot.reference, slot.meaning, (trace.word for trace in traces))
    tallies = {id(t.counts): t.counts for puzzle in puzzles for t in puzzle.classmates}
    return words.union(*tallies.values())
