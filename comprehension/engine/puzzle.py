"""What the model sees of a submission: the words to guess, their context, and the history."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from comprehension.engine.history import Form, History, Memory
from comprehension.engine.macaronic import Piece
from language.lexicon import bare, distinct_words, is_function_word, words_in
from language.masked_lm import Gapped

ANONYMOUS = ""
_SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[.,;:!?')])")


class Tally(NamedTuple):
    """How many learners have made each guess at one foreign word."""

    counts: Mapping[str, int] = {}
    # Those of the counted guesses that this learner made. They must not predict themselves.
    own: frozenset[str] = frozenset()


class Slot(NamedTuple):
    """A foreign word whose meaning the learner has yet to observe: one variable of the CRF."""

    position: int
    foreign: str
    reference: tuple[str, ...] = ()
    ipa: str = ""
    memory: Memory = Memory()
    # The word's reference elsewhere, for a slot that has none.
    usual_reference: tuple[str, ...] = ()

    @property
    def meaning(self) -> tuple[str, ...]:
        return _content_words(self.reference or self.usual_reference)


class Observed(NamedTuple):
    position: int
    word: str


@dataclass(frozen=True, slots=True, eq=False)
class Puzzle:
    learner: str
    slots: tuple[Slot, ...]
    context: tuple[Observed, ...] = ()
    form: Form = Form()  # noqa: RUF009
    # The visible English, with a gap for each slot. Empty if no word is visible.
    gapped: Gapped = ()
    # These two hold a row for each slot, and come from outside the learner's own play.
    fillers: np.ndarray | None = None
    classmates: tuple[Tally, ...] = ()

    @property
    def references(self) -> list[str]:
        """The English that the sentence holds, whether hidden or shown."""
        hidden = [word for slot in self.slots for word in slot.reference]
        return hidden + [word for _, word in self.context]

    def filled(self, fillers: Mapping[Gapped, np.ndarray]) -> "Puzzle":
        return replace(self, fillers=fillers.get(self.gapped)) if self.gapped else self


class Example(NamedTuple):
    """A puzzle with the learner's guess at each slot, normalised and as typed."""

    puzzle: Puzzle
    guesses: tuple[str, ...]
    typed: tuple[str, ...]
    hit: int
    right: tuple[bool, ...] = ()  # Like `typed`, it is needed only to evaluate.


def puzzle_from(
    learner: str,
    shown: Iterable[Piece],
    references: Mapping[int, str],
    history: History,
    time: float,
    hit: int | None = None,
) -> Puzzle:
    """Read a displayed sentence. Positions are in displayed order, and slots follow its boxes."""
    shown = list(shown)
    slots, context, position = [], [], 0
    for piece in shown:
        width = 1
        if piece.kind == "box":
            word, reference = bare(piece.text), distinct_words(references[piece.token])
            slots.append(Slot(position, word, reference, "", history.recall(word, time, hit)))
        elif piece.kind != "foreign":
            words = _words(piece.answer or piece.text)
            context += [Observed(position + offset, word) for offset, word in enumerate(words)]
            width = max(len(words), 1)
        position += width
    return Puzzle(learner, tuple(slots), tuple(context), history.form, gapped_english(shown))


def gapped_english(shown: Iterable[Piece]) -> Gapped:
    """An unlinked foreign word stands for no English, so it leaves no gap."""
    between: list[list[str]] = [[]]
    for piece in shown:
        if piece.kind == "box":
            between.append([])
        elif piece.kind != "foreign":
            between[-1].append(piece.answer or piece.text)
    if len(between) == 1 or not any(_words(token) for tokens in between for token in tokens):
        return ()
    first, *rest = (_SPACE_BEFORE_PUNCTUATION.sub("", " ".join(tokens)) for tokens in between)
    return (first[:1].upper() + first[1:], *rest)


@lru_cache(maxsize=50_000)
def _content_words(words: tuple[str, ...]) -> tuple[str, ...]:
    """Knowing a word suggests "squirrel", and not the "a" of "a squirrel"."""
    return tuple(word for word in words if not is_function_word(word)) or words


_words = lru_cache(maxsize=50_000)(words_in)
