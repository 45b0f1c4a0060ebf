"""Slots laid out as arrays, with what several features need of them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from comprehension.engine.classmates import ClassHabits, fold_of
from comprehension.engine.puzzle import Puzzle, Slot
from comprehension.engine.vocabulary import Vocabulary
from language.masked_lm import FILLER, FILLERS_PER_GAP
from language.pronunciation import pronounce

# Tables of slots by candidates should stay in the processor's cache.
_CELLS_PER_BATCH = 1_000_000
_THINNED = 0.4


class Marks(NamedTuple):
    """The cells where a feature is not zero. Values at the same cell add up."""

    slots: np.ndarray
    words: np.ndarray
    values: np.ndarray

    def valued(self, values: np.ndarray) -> "Marks":
        return Marks(self.slots, self.words, values)


class ForeignWord(NamedTuple):
    spelling: str
    ipa: str
    meaning: tuple[str, ...]

    @classmethod
    def at(cls, slot: Slot) -> "ForeignWord":
        return cls(slot.foreign, slot.ipa, slot.meaning)


def slots_per_batch(vocabulary: Vocabulary) -> int:
    return min(max(_CELLS_PER_BATCH // len(vocabulary), 1), 256)


class Batch:
    def __init__(
        self,
        places: Sequence[tuple[Puzzle, int]],
        vocabulary: Vocabulary,
        habits: ClassHabits,
        thinning: np.random.Generator | None = None,
    ) -> None:
        """A place is a puzzle and the number of one of its slots.

        With `thinning`, some slots lose their classmates' guesses or their learner's form.
        Training needs that, or it would not learn what to do with a new word or a new learner.
        """
        self.places, self.vocabulary, self.habits = places, vocabulary, habits
        self._thinning = thinning
        self.puzzles = [puzzle for puzzle, _ in places]
        self.slots = [puzzle.slots[number] for puzzle, number in places]
        self.puzzle_of = np.cumsum([number == 0 for _, number in places])
        self.positions = np.array([slot.position for slot in self.slots])
        # Slots with the same foreign word share a row in the tables of likeness.
        rows: dict[ForeignWord, int] = {}
        self.row_of = np.array([rows.setdefault(ForeignWord.at(s), len(rows)) for s in self.slots])
        self.foreign_words = list(rows)
        self.spellings = [word.spelling for word in rows]
        self._tables: dict[Callable, np.ndarray] = {}

    @classmethod
    def of_puzzles(
        cls, puzzles: Iterable[Puzzle], vocabulary: Vocabulary, habits: ClassHabits
    ) -> "Batch":
        return cls([(p, n) for p in puzzles for n in range(len(p.slots))], vocabulary, habits)

    def table(self, feature: Callable[["Batch"], np.ndarray]) -> np.ndarray:
        """A feature that depends only on the two words: foreign words by candidates."""
        if feature not in self._tables:
            shape = len(self.foreign_words), len(self.vocabulary)
            self._tables[feature] = np.broadcast_to(feature(self), shape)
        return self._tables[feature]

    def times(self, marks: Marks, feature: Callable[["Batch"], np.ndarray]) -> Marks:
        values = self.table(feature)[self.row_of[marks.slots], marks.words]
        return marks.valued(marks.values * values)

    def marks(self, by_slot: Iterable[Iterable[tuple[str, float]]]) -> Marks:
        """From each slot's words with their values."""
        ids = self.vocabulary.ids
        found = [
            (slot, ids[word], value)
            for slot, words in enumerate(by_slot)
            for word, value in words
            if word in ids
        ]
        slots, words, values = np.array(found).reshape(-1, 3).T
        return Marks(slots.astype(int), words.astype(int), values)

    def on_symbol(self, symbol: str, values: float | Sequence[float] | np.ndarray = 1) -> Marks:
        count = len(self.slots)
        words = np.full(count, self.vocabulary.ids[symbol])
        return Marks(np.arange(count), words, np.broadcast_to(np.asarray(values, float), count))

    @cached_property
    def sounds(self) -> list[str]:
        return [pronounce(word.spelling, word.ipa) for word in self.foreign_words]

    @cached_property
    def references(self) -> Marks:
        return self.marks([(word, 1) for word in slot.meaning] for slot in self.slots)

    def apart_from_references(self, table: np.ndarray) -> np.ndarray:
        """Zeroes the right answers in a table of foreign words by candidates."""
        table[self.row_of[self.references.slots], self.references.words] = 0
        return table

    @cached_property
    def forms(self) -> np.ndarray:
        """The fields of Form, by slots."""
        forms = np.array([puzzle.form for puzzle in self.puzzles], dtype=float).T
        if self._thinning:
            forms *= self._thinning.random(len(self.slots)) > _THINNED
        return forms

    @cached_property
    def popularity(self) -> np.ndarray:
        """Foreign words by candidates: at how many other foreign words each has been guessed."""
        return self.by_fold(self.habits.popularity)

    def by_fold(self, table: np.ndarray) -> np.ndarray:
        """Each foreign word's row of one of the class's tables, with zero for a new word."""
        known = table[[fold_of(word) for word in self.spellings]]
        return np.pad(known, ((0, 0), (0, len(self.vocabulary) - known.shape[1])))

    @cached_property
    def context(self) -> Marks:
        """Each visible word, valued by how far after it the slot lies."""
        return self.marks(
            [(word, slot.position - position) for position, word in puzzle.context]
            for puzzle, slot in zip(self.puzzles, self.slots, strict=True)
        )

    @cached_property
    def fillers(self) -> Marks:
        """The language model's likeliest words, valued by their FILLER records."""
        slots = [s for s, puzzle in enumerate(self.puzzles) if puzzle.fillers is not None]
        data = b"".join(p.fillers[n].tobytes() for p, n in self.places if p.fillers is not None)
        records = np.frombuffer(data, dtype=FILLER)
        words = self.vocabulary.id_by_rank[records["rank"]]
        known = np.flatnonzero(words >= 0)
        owners = np.array(slots, dtype=int)[known // FILLERS_PER_GAP]
        return Marks(owners, words[known], records.take(known))

    @cached_property
    def classmates(self) -> Marks:
        """How many classmates have made each guess."""
        ids = self.vocabulary.ids
        counted: dict[int, tuple[np.ndarray, np.ndarray, dict[str, int]]] = {}
        slots, words, counts = ([np.empty(0, dtype=int)] for _ in range(3))
        own, total = [], 0
        for slot, (puzzle, number) in enumerate(self.places):
            if not puzzle.classmates or not (tally := puzzle.classmates[number]).counts:
                continue
            if id(tally.counts) not in counted:
                counted[id(tally.counts)] = (
                    np.array([ids[guess] for guess in tally.counts]),
                    np.array(list(tally.counts.values())),
                    {guess: place for place, guess in enumerate(tally.counts)},
                )
            guessed, times, place_of = counted[id(tally.counts)]
            slots.append(np.full(len(guessed), slot))
            words.append(guessed)
            counts.append(times)
            own += [total + place_of[guess] for guess in tally.own]
            total += len(guessed)
        marks = Marks(*map(np.concatenate, (slots, words, counts)))
        marks.values[own] -= 1
        if self._thinning:
            marks.values[(self._thinning.random(len(self.slots)) < _THINNED)[marks.slots]] = 0
        return Marks(*(column[marks.values > 0] for column in marks))

    @cached_property
    def classmates_total(self) -> np.ndarray:
        """For each slot, how many guesses its classmates have made."""
        return np.bincount(self.classmates.slots, self.classmates.values, len(self.slots))
