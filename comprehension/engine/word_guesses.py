"""Guesses at single words, as experiments outside the game record them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from comprehension.engine.normalisation import matching_words, normalise
from comprehension.engine.puzzle import ANONYMOUS, Example, History, Observed, Puzzle
from language.lexicon import words_in

GAP = re.compile("_{3,}")


@dataclass(frozen=True)
class WordGuess:
    foreign: str
    learner: str = ANONYMOUS
    reference: str = ""
    guess: str = ""
    ipa: str = ""
    # English, with a gap where the word stands.
    context: str = ""


class GuessLog:
    """Each row is a HIT of its own, and earlier rows are its learner's history."""

    def __init__(self, rows: Iterable[WordGuess]) -> None:
        self._histories: dict[str, History] = defaultdict(History)
        self.examples = []
        for hit, row in enumerate(rows):
            normal = normalise(row.guess, row.foreign, row.reference)
            self.examples.append(Example(self.puzzle(row), (normal,), (row.guess,), hit))
            if row.learner != ANONYMOUS:
                correct = bool(matching_words(row.guess, row.reference))
                self._histories[row.learner].record(hit, row.foreign, normal, correct)

    def puzzle(self, row: WordGuess) -> Puzzle:
        """The row as it would be met after all that the log holds."""
        before, *rest = map(words_in, GAP.split(row.context, maxsplit=1))
        context = [Observed(position, word) for position, word in enumerate(before)]
        context += [Observed(len(before) + n, w) for after in rest for n, w in enumerate(after, 1)]
        history = self._histories[row.learner]
        slot = history.slot(None, len(before), row.foreign, row.reference, row.ipa)
        return Puzzle(row.learner, (slot,), tuple(context))
