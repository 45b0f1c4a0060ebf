"""Puzzles that share weights, laid out as arrays: the unit of inference and of training."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from comprehension.engine.features import Feature, WordFeature, side
from comprehension.engine.puzzle import Puzzle
from comprehension.engine.vocabulary import Vocabulary

# Large enough to share each sparse product among many messages, small enough to stay in cache.
SLOTS_PER_BATCH = 256


class Batch:
    """Slots are numbered through all the puzzles. An edge joins two slots of one puzzle."""

    def __init__(
        self, puzzles: Sequence[Puzzle], vocabulary: Vocabulary, features: Sequence[Feature]
    ) -> None:
        self.puzzles, self.vocabulary, self.features = puzzles, vocabulary, features
        self.slots = [slot for puzzle in puzzles for slot in puzzle.slots]
        sizes = [len(puzzle.slots) for puzzle in puzzles]
        self.puzzle_of = np.repeat(np.arange(len(puzzles)), sizes)
        self.place = np.concatenate([np.arange(size) for size in sizes])
        self._position = np.array([slot.position for slot in self.slots])

        joined = self.puzzle_of[:, None] == self.puzzle_of
        np.fill_diagonal(joined, False)
        self.source, self.target = np.nonzero(joined)
        self.reverse = np.lexsort((self.source, self.target))
        self.side = side(self._position[self.target] - self._position[self.source])

    def local_features(self) -> np.ndarray:
        """Features by slots by candidates, from all but the factors between two slots."""
        shape = (len(self.features), len(self.slots), len(self.vocabulary))
        values = np.zeros(shape, dtype=np.float32)
        for row, feature in zip(values, self.features, strict=True):
            if isinstance(feature, WordFeature):
                row[:] = feature.values(self.vocabulary, self.slots)
        self._add_pairs(values, *self._context)
        return values

    def add_neighbours(self, values: np.ndarray, guesses: np.ndarray) -> None:
        """Add to `local_features` the factors between slots, with the other slots at `guesses`."""
        self._add_pairs(values, guesses[self.source], self.target, self.side)

    def pair_tables(self) -> Iterator[tuple[int, int, sparse.csr_array]]:
        """Each pair feature's number, with each side that it fires on and its table there."""
        for number, feature in enumerate(self.features):
            if not isinstance(feature, WordFeature):
                for where, table in feature.tables(self.vocabulary).items():
                    yield number, where, table

    def _add_pairs(
        self, values: np.ndarray, words: np.ndarray, slots: np.ndarray, sides: np.ndarray
    ) -> None:
        for number, where, table in self.pair_tables():
            if (chosen := sides == where).any():
                rows = table[words[chosen]]
                cells = np.repeat(slots[chosen], np.diff(rows.indptr)) * len(self.vocabulary)
                np.add.at(values[number].reshape(-1), cells + rows.indices, rows.data)

    @cached_property
    def _context(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each pair of an observed word and a slot: the word, the slot, and the slot's side."""
        ids = self.vocabulary.ids
        observed = [
            (number, position, ids[word])
            for number, puzzle in enumerate(self.puzzles)
            for position, word in puzzle.context
            if word in ids
        ]
        puzzles, positions, words = np.array(observed, dtype=int).reshape(-1, 3).T
        known, slots = np.nonzero(puzzles[:, None] == self.puzzle_of)
        return words[known], slots, side(self._position[slots] - positions[known])


def group_into_batches(
    puzzles: Sequence[Puzzle], weights_key: Callable[[Puzzle], Hashable]
) -> list[list[int]]:
    """Indexes of the puzzles, grouped by the weights that they use and then by size."""
    by_weights = defaultdict(list)
    for index in sorted(range(len(puzzles)), key=lambda index: len(puzzles[index].slots)):
        if puzzles[index].slots:
            by_weights[weights_key(puzzles[index])].append(index)
    groups: list[list[int]] = []
    for indexes in by_weights.values():
        filled = SLOTS_PER_BATCH
        for index in indexes:
            if filled >= SLOTS_PER_BATCH:
                groups.append([])
                filled = 0
            groups[-1].append(index)
            filled += len(puzzles[index].slots)
    return groups
