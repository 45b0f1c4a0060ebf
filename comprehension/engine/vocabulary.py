"""The English words that a guess ranges over, with what the features know of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from comprehension.engine.likeness import Candidates
from comprehension.engine.normalisation import BLANK, COPY
from language.cooccurrence import Associations, associations
from language.lexicon import DICTIONARY_SIZE, dictionary, is_offensive, words_in
from language.pronunciation import pronounce

MIN_CANDIDATES = 5_000
# Stands for every word that is not a candidate.
OTHER = "<OTHER>"
SYMBOLS = (BLANK, COPY)
BLANK_ID, COPY_ID = range(2)
# Where a word lies, seen from another: not adjacent, directly after it, or directly before it.
APART, AFTER, BEFORE = range(3)
# A symbol's mean PMI with most words is next to nothing, and each entry kept costs time.
_LEAST_SYMBOL_PMI = 0.05


class PairTable(NamedTuple):
    """PMI as compressed rows. Row `side * words + x` is for the words on that side of x."""

    words: int
    starts: np.ndarray
    others: np.ndarray
    values: np.ndarray


class Vocabulary:
    def __init__(
        self,
        words: Sequence[str],
        pmi: Associations,
        sounds: Sequence[str] | None = None,
        is_core: np.ndarray | None = None,
    ) -> None:
        """`words` starts with SYMBOLS, and `pmi` has a row and a column for each of the first.

        A core word is a candidate everywhere, and any other only where something suggests it.
        """
        self.words, self.pmi = list(words), pmi
        self.ids = {word: number for number, word in enumerate(words)}
        self.is_word = np.array([word not in (*SYMBOLS, OTHER) for word in words])
        self.is_core = np.ones(len(words), dtype=bool) if is_core is None else is_core
        self.parts = [_candidates(words, sounds)]
        sides = sparse.vstack([pmi.same_sentence, pmi.adjacent, pmi.adjacent.T.tocsr()], "csr")
        sides.sort_indices()
        self.pairs = PairTable(
            sides.shape[1],
            sides.indptr.astype(np.int64),
            sides.indices.astype(np.uint32),
            sides.data.astype(np.float32),
        )
        # For each rank in the dictionary, the word's id or -1.
        self.id_by_rank = np.full(DICTIONARY_SIZE + 1, -1, dtype=np.int32)
        self.id_by_rank[self.parts[0].ranks] = np.arange(len(words))

    def __len__(self) -> int:
        return len(self.words)

    @property
    def sounds(self) -> list[str]:
        return [sound for part in self.parts for sound in part.sounds]

    def table(self, measure: Callable[[Candidates], np.ndarray]) -> np.ndarray:
        """The measure of every word, along the last axis."""
        tables = [measure(part) for part in self.parts]
        return np.concatenate(tables, axis=-1) if len(tables) > 1 else tables[0]

    @classmethod
    def build(
        cls,
        core: Iterable[str] = (),
        english: Sequence[str] = (),
        size: int = MIN_CANDIDATES,
        rare: Iterable[str] = (),
    ) -> "Vocabulary":
        """`core` and the words of the course's `english`, topped up with frequent words."""
        chosen = set(core).union(*map(words_in, english)) - set(SYMBOLS)
        chosen.update(list(islice(_frequent_words(chosen), max(size - len(chosen), 0))))
        words = sorted(chosen.union(rare) - set(SYMBOLS))
        pmi = associations(words, english)
        tables = Associations(_with_symbols(pmi.same_sentence), _with_symbols(pmi.adjacent))
        is_core = np.array([True] * len(SYMBOLS) + [word in chosen for word in words])
        return cls([*SYMBOLS, *words], tables, is_core=is_core)

    @classmethod
    def without_pmi(cls, size: int = MIN_CANDIDATES) -> "Vocabulary":
        """The most frequent words. It is quick to make."""
        nothing = sparse.csr_array((len(SYMBOLS), len(SYMBOLS)), dtype=np.float32)
        return cls(SYMBOLS, Associations(nothing, nothing)).widened(size)

    def widened(self, size: int) -> "Vocabulary":
        """With frequent words up to a core of `size`. The new ones have no PMI."""
        core = {word for word, is_core in zip(self.words, self.is_core, strict=True) if is_core}
        core.update(list(islice(_frequent_words(core), max(size - len(core), 0))))
        words = self.words + sorted(core - self.ids.keys())
        return Vocabulary(words, self.pmi, is_core=np.array([word in core for word in words]))

    def without(self, words: Collection[str]) -> "Vocabulary":
        """With `words` put outside the core. It shares this one's tables."""
        narrower = copy(self)
        narrower.is_core = self.is_core & [word not in words for word in self.words]
        return narrower

    def including(self, words: Iterable[str]) -> "Vocabulary":
        """With any new `words` at the end, outside the core. It shares this one's tables."""
        new = sorted(set(words) - self.ids.keys())
        if not new:
            return self
        wider = copy(self)
        wider.words, wider.parts = self.words + new, [*self.parts, _candidates(new)]
        wider.ids = self.ids | {word: number for number, word in enumerate(new, len(self))}
        wider.is_word = np.append(self.is_word, [word != OTHER for word in new])
        wider.is_core = np.pad(self.is_core, (0, len(new)))
        wider.id_by_rank = self.id_by_rank.copy()
        wider.id_by_rank[wider.parts[-1].ranks] = np.arange(len(self), len(wider))
        return wider


def _candidates(words: Sequence[str], sounds: Sequence[str] | None = None) -> Candidates:
    spellings = ["" if word in (*SYMBOLS, OTHER) else word for word in words]
    return Candidates(spellings, sounds or list(map(pronounce, spellings)))


def _frequent_words(chosen: set[str]) -> Iterator[str]:
    return (word for word in dictionary() if word not in chosen and not is_offensive(word))


def _with_symbols(table: sparse.csr_array) -> sparse.csr_array:
    """A symbol's PMI with a word is the mean over all words, which makes it uninformative."""
    rows, columns = (
        sparse.csr_array(np.tile(means * (abs(means) >= _LEAST_SYMBOL_PMI), (len(SYMBOLS), 1)))
        for means in (table.mean(axis=0), table.mean(axis=1))
    )
    return sparse.block_array([[None, rows], [columns.T, table]], format="csr", dtype=np.float32)
