"""A trained model, its predictions, and its stored form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from comprehension.engine.batch import Batch, group_into_batches
from comprehension.engine.features import Feature, features_in
from comprehension.engine.inference import Beliefs, weigh
from comprehension.engine.parallel import map_in_threads
from comprehension.engine.puzzle import Puzzle, Slot
from comprehension.engine.vocabulary import COPY_ID, SYMBOLS, Vocabulary
from comprehension.engine.weights import Weights
from language.cooccurrence import Associations

FORMAT_VERSION = 1
_TABLES = ("same_sentence", "adjacent")
_TABLE_PARTS = ("data", "indices", "indptr")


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
        """The chance of typing a word of the reference. A blank is wrong."""
        if not self.slot.reference:
            return None
        copied = self.marginals[COPY_ID] if self.slot.foreign in self.slot.reference else 0
        return min(sum(map(self.chance_of, self.slot.reference)) + float(copied), 1.0)

    def over_words(self) -> np.ndarray:
        """The distribution given that the learner guesses a word: no blank, and no copy.

        <COPY> is as like the foreign word as can be, so the paper's features would put it first
        everywhere, though few people copy.
        """
        chances = self.marginals.copy()
        chances[: len(SYMBOLS)] = 0
        return chances / chances.sum()

    def top(self, count: int) -> list[tuple[str, float]]:
        """The likeliest words. Of equals, the first in the vocabulary comes first."""
        chances = self.over_words()
        lowest = np.partition(chances, -min(count, len(chances)))[-min(count, len(chances))]
        ids = np.flatnonzero((chances >= lowest) & (chances > 0))
        ids = ids[np.argsort(-chances[ids], kind="stable")[:count]]
        return [(self.vocabulary.words[i], float(chances[i])) for i in ids]


@dataclass(frozen=True)
class ComprehensionModel:
    groups: tuple[str, ...]
    vocabulary: Vocabulary
    weights: Weights

    @property
    def features(self) -> list[Feature]:
        return features_in(self.groups)

    def predict(self, puzzle: Puzzle) -> list[Prediction]:
        return dict(self.predict_all([puzzle])).get(0, [])

    def predict_all(self, puzzles: Sequence[Puzzle]) -> Iterator[tuple[int, list[Prediction]]]:
        """Each puzzle's index with a prediction for each slot, in no set order."""
        vocabulary = self.vocabulary.including(
            word for puzzle in puzzles for slot in puzzle.slots for word in slot.reference
        )

        def infer(group: list[int]) -> list[tuple[int, list[Prediction]]]:
            batch = Batch([puzzles[index] for index in group], vocabulary, self.features)
            weights = self.weights.of(batch.puzzles[0].learner)
            scores = weigh(weights, batch.local_features())
            self._hide_other_slots_new_words(scores, batch)
            rows = iter(Beliefs(batch, weights, scores).marginals)
            return [
                (index, [Prediction(slot, vocabulary, next(rows)) for slot in puzzles[index].slots])
                for index in group
            ]

        known = self.weights.personal
        groups = group_into_batches(puzzles, lambda p: p.learner if p.learner in known else None)
        for results in map_in_threads(infer, groups):
            yield from results

    def _hide_other_slots_new_words(self, scores: np.ndarray, batch: Batch) -> None:
        """A new reference is a candidate for its own slot only, so batching changes nothing."""
        known = len(self.vocabulary)
        for row, slot in zip(scores, batch.slots, strict=True):
            own = [batch.vocabulary.ids[word] for word in slot.reference]
            kept = row[own]
            row[known:] = -np.inf
            row[own] = kept

    def to_stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings = {
            "format_version": FORMAT_VERSION,
            "groups": list(self.groups),
            "features": [feature.name for feature in self.features],
            "shared": self.weights.shared.tolist(),
            "personal": {learner: own.tolist() for learner, own in self.weights.personal.items()},
        }
        arrays = {
            f"{name}_{part}": getattr(getattr(self.vocabulary.pmi, name), part)
            for name in _TABLES
            for part in _TABLE_PARTS
        }
        arrays |= {"words": np.array(self.vocabulary.words)}
        return settings, arrays | {"sounds": np.array(self.vocabulary.sounds.candidates)}

    @classmethod
    def from_stored(
        cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]
    ) -> "ComprehensionModel":
        names = [feature.name for feature in features_in(settings["groups"])]
        if settings["format_version"] != FORMAT_VERSION or settings["features"] != names:
            raise ValueError("This comprehension model comes from another release. Train it again.")
        words = arrays["words"].tolist()
        shape = (len(words), len(words))
        tables = (
            sparse.csr_array(tuple(arrays[f"{name}_{part}"] for part in _TABLE_PARTS), shape=shape)
            for name in _TABLES
        )
        vocabulary = Vocabulary(words, Associations(*tables), arrays["sounds"].tolist())
        personal = {learner: np.array(own) for learner, own in settings["personal"].items()}
        weights = Weights(np.array(settings["shared"]), personal)
        return cls(tuple(settings["groups"]), vocabulary, weights)
