"""The English words that a guess ranges over, with what the features know of them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from scipy import sparse

from comprehension.engine.likeness import Likeness
from comprehension.engine.normalisation import BLANK, COPY
from comprehension.engine.puzzle import Example
from language.cooccurrence import Associations, associations
from language.lexicon import dictionary, is_offensive, words_in
from language.pronunciation import pronounce

MIN_CANDIDATES = 5_000
SYMBOLS = (BLANK, COPY)
BLANK_ID, COPY_ID = range(2)


class Vocabulary:
    def __init__(
        self, words: Sequence[str], pmi: Associations, sounds: Sequence[str] | None = None
    ) -> None:
        """`words` starts with SYMBOLS, and `pmi` has a row and a column for each."""
        self.words = list(words)
        self.ids = {word: number for number, word in enumerate(words)}
        self.pmi = pmi
        # <BLANK> compares as the empty string. The features fill in <COPY> for each foreign word.
        self.spellings = Likeness([""] * len(SYMBOLS) + self.words[len(SYMBOLS) :])
        self.sounds = Likeness(sounds or [pronounce(word) for word in self.spellings.candidates])

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def adjacent_reversed(self) -> sparse.csr_array:
        """`[x, y]` is PMI₁ for x directly after y."""
        return self.pmi.adjacent.T.tocsr()

    @classmethod
    def build(
        cls, needed: Iterable[str] = (), english: Sequence[str] = (), size: int = MIN_CANDIDATES
    ) -> "Vocabulary":
        """`needed` and the words of the course's `english`, topped up with frequent words."""
        chosen = set(needed).union(*map(words_in, english)) - set(SYMBOLS)
        frequent = (word for word in dictionary() if word not in chosen and not is_offensive(word))
        words = sorted([*chosen, *islice(frequent, max(size - len(chosen), 0))])
        pmi = associations(words, english)
        tables = Associations(_with_symbols(pmi.same_sentence), _with_symbols(pmi.adjacent))
        return cls([*SYMBOLS, *words], tables)

    @classmethod
    def of(cls, examples: Iterable[Example], english: Sequence[str] = ()) -> "Vocabulary":
        """All references and normalised guesses (section 4.2)."""
        needed = (word for e in examples for word in (*e.guesses, *e.puzzle.references))
        return cls.build(needed, english)

    def including(self, words: Iterable[str]) -> "Vocabulary":
        """With any new `words` at the end, independent of all others."""
        new = sorted({word for word in words if word not in self.ids})
        if not new:
            return self
        padding = sparse.csr_array((len(new), len(new)), dtype=np.float32)
        tables = (self.pmi.same_sentence, self.pmi.adjacent)
        pmi = Associations(*(sparse.block_diag([table, padding], "csr") for table in tables))
        sounds = self.sounds.candidates + [pronounce(word) for word in new]
        return Vocabulary(self.words + new, pmi, sounds)


def _with_symbols(table: sparse.csr_array) -> sparse.csr_array:
    """A symbol's PMI with a word is the mean over all words, which makes it uninformative."""
    rows = sparse.csr_array(np.tile(table.mean(axis=0), (len(SYMBOLS), 1)))
    columns = sparse.csr_array(np.tile(table.mean(axis=1)[:, None], (1, len(SYMBOLS))))
    return sparse.block_array([[None, rows], [columns, table]], format="csr", dtype=np.float32)
