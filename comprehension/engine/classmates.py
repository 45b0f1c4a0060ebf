"""What the class has guessed: at each foreign word, and at words in general."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from comprehension.engine.normalisation import BLANK
from comprehension.engine.puzzle import ANONYMOUS, Example, Puzzle, Tally
from comprehension.engine.vocabulary import Vocabulary

# Foreign words are dealt into folds. A word's features read only the other folds, so its own
# guesses are not among them, in training or later.
FOLDS = 16


class Classmates:
    """Counts each different guess that a learner made at a word, in their first HIT with it.

    After that HIT they have been told the answer, and say little about those who have not.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        made: dict[tuple[str | int, str], set[str]] = defaultdict(set)
        first_hits: dict[tuple[str | int, str], int] = {}
        for example in examples:
            who = _who(example)
            for slot, guess in zip(example.puzzle.slots, example.guesses, strict=True):
                if first_hits.setdefault((who, slot.foreign), example.hit) == example.hit:
                    made[who, slot.foreign].add(guess)
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        for (_, foreign), guesses in made.items():
            self.counts[foreign].update(guesses)
        self._tallies = {
            key: Tally(self.counts[key[1]], frozenset(own)) for key, own in made.items()
        }

    def inform(self, puzzle: Puzzle, who: str | int | None = None) -> Puzzle:
        who = puzzle.learner if who is None else who
        tallies = (
            self._tallies.get((who, slot.foreign)) or Tally(self.counts.get(slot.foreign, {}))
            for slot in puzzle.slots
        )
        return replace(puzzle, classmates=tuple(tallies))

    def inform_own(self, example: Example) -> Example:
        """For one of the examples that were counted."""
        return example._replace(puzzle=self.inform(example.puzzle, _who(example)))

    def inform_all(self, examples: Sequence[Example]) -> list[Example]:
        """For examples that were not counted."""
        return [example._replace(puzzle=self.inform(example.puzzle)) for example in examples]


def _who(example: Example) -> str | int:
    return example.hit if example.puzzle.learner == ANONYMOUS else example.puzzle.learner


def fold_of(foreign: str) -> int:
    return crc32(foreign.encode()) % FOLDS


@dataclass(frozen=True)
class ClassHabits:
    """What a model keeps of its class. It names no learner."""

    # Folds by candidates: at how many foreign words of the other folds each has been guessed.
    popularity: np.ndarray
    # Likewise: its cosine with the way in which those guesses differ from words in general.
    taste: np.ndarray
    share_right: float = 0.25
    share_blank: float = 0.1

    @classmethod
    def unknown(cls) -> "ClassHabits":
        return cls(np.zeros((FOLDS, 0), dtype=np.int32), np.zeros((FOLDS, 0), dtype=np.float32))

    @classmethod
    def of(
        cls, examples: Sequence[Example], classmates: Classmates, vocabulary: Vocabulary
    ) -> "ClassHabits":
        counts = np.zeros((FOLDS, len(vocabulary)), dtype=np.int32)
        for foreign, guesses in classmates.counts.items():
            counts[fold_of(foreign), [vocabulary.ids[guess] for guess in guesses]] += 1
        counts *= vocabulary.is_word
        popularity = counts.sum(axis=0, dtype=np.int32) - counts
        vectors = vocabulary.table(lambda words: words.vectors.T)
        usual = vectors[:, vocabulary.is_core].mean(axis=1)
        leanings = popularity.astype(np.float32) @ vectors.T
        leanings -= popularity.sum(axis=1, keepdims=True) * usual
        leanings /= np.linalg.norm(leanings, axis=1, keepdims=True).clip(min=1e-9)
        made = [pair for e in examples for pair in zip(e.puzzle.slots, e.guesses, strict=True)]
        return cls(
            popularity,
            leanings @ vectors,
            sum(guess in slot.reference for slot, guess in made) / len(made),
            sum(guess == BLANK for _, guess in made) / len(made),
        )
