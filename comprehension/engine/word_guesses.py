"""Guesses at single words, as experiments outside the game record them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from comprehension.engine.history import History
from comprehension.engine.normalisation import matching_words, normalise
from comprehension.engine.puzzle import ANONYMOUS, Example, Observed, Puzzle, Slot
from language.lexicon import bare, distinct_words, words_in
from language.masked_lm import Gapped

GAP = re.compile("_{3,}")
# With no sentence to narrow them down, guesses range further, and each costs less to predict.
CANDIDATES = 20_000
# A table has no times. Each of a learner's rows is taken to follow their last by this much.
_SECONDS_A_ROW = 20


@dataclass(frozen=True)
class WordGuess:
    foreign: str
    learner: str = ANONYMOUS
    reference: str = ""
    guess: str = ""
    ipa: str = ""
    # English, with a gap where the word stands.
    context: str = ""

    @property
    def gapped(self) -> Gapped:
        parts = tuple(GAP.split(self.context, maxsplit=1))
        return parts if len(parts) == 2 and words_in(self.context) else ()


class GuessLog:
    """Each row is a HIT of its own, and earlier rows are its learner's history."""

    def __init__(
        self, rows: Iterable[WordGuess], fillers: Mapping[Gapped, np.ndarray] | None = None
    ) -> None:
        self._fillers = fillers or {}
        self._histories: dict[str, History] = defaultdict(History)
        self._clocks: dict[str, float] = defaultdict(float)
        self._references: dict[str, tuple[str, ...]] = {}
        self.examples = []
        for hit, row in enumerate(rows):
            self.examples.append(example := self.example(row, hit))
            if reference := distinct_words(row.reference):
                self._references[bare(row.foreign)] = reference
            if row.learner != ANONYMOUS:
                [guess], [right] = example.guesses, example.right
                self._histories[row.learner].record(
                    hit, self._clocks[row.learner], bare(row.foreign), guess, right
                )
                self._clocks[row.learner] += _SECONDS_A_ROW

    def example(self, row: WordGuess, hit: int) -> Example:
        normal = normalise(row.guess, row.foreign, row.reference)
        right = bool(matching_words(row.guess, row.reference))
        return Example(self.puzzle(row), (normal,), (row.guess,), hit, (right,))

    def puzzle(self, row: WordGuess) -> Puzzle:
        """The row as it would be met after all that the log holds."""
        before, *rest = map(words_in, GAP.split(row.context, maxsplit=1))
        context = [Observed(position, word) for position, word in enumerate(before)]
        context += [Observed(len(before) + n, w) for after in rest for n, w in enumerate(after, 1)]
        history, word = self._histories[row.learner], bare(row.foreign)
        memory = history.recall(word, self._clocks[row.learner])
        usual = self._references.get(word, ())
        slot = Slot(len(before), word, distinct_words(row.reference), row.ipa, memory, usual)
        fillers = self._fillers.get(row.gapped)
        return Puzzle(row.learner, (slot,), tuple(context), history.form, row.gapped, fillers)
