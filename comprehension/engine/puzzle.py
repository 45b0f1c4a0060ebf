"""What the model sees of a submission: the words to guess, their context, and the history."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from comprehension.engine.macaronic import Piece
from comprehension.engine.normalisation import BLANK
from language.lexicon import bare, words_in

ANONYMOUS = ""


class Slot(NamedTuple):
    """A foreign word whose meaning the learner has yet to observe: one variable of the CRF."""

    position: int
    foreign: str
    reference: tuple[str, ...] = ()
    ipa: str = ""
    rewarded: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()


class Observed(NamedTuple):
    position: int
    word: str


@dataclass(frozen=True)
class Puzzle:
    learner: str
    slots: tuple[Slot, ...]
    context: tuple[Observed, ...] = ()

    @property
    def references(self) -> list[str]:
        """The English that the sentence holds, whether hidden or shown."""
        hidden = [word for slot in self.slots for word in slot.reference]
        return hidden + [word for _, word in self.context]


@dataclass(frozen=True)
class Example:
    """A puzzle with the learner's guess at each slot, normalised and as typed."""

    puzzle: Puzzle
    guesses: tuple[str, ...]
    typed: tuple[str, ...]
    hit: int


class History:
    """One learner's feedback so far. Record it in order of time, so that it only looks back."""

    def __init__(self) -> None:
        self._rewarded_in: dict[str, dict[str, int]] = defaultdict(dict)
        self._rejected: dict[tuple[int | None, str], set[str]] = defaultdict(set)

    def record(self, hit: int, foreign: str, guess: str, correct: bool) -> None:
        if correct:
            self._rewarded_in[bare(foreign)].setdefault(guess, hit)
        elif guess != BLANK:
            self._rejected[hit, bare(foreign)].add(guess)

    def slot(
        self, hit: int | None, position: int, foreign: str, reference: str, ipa: str = ""
    ) -> Slot:
        """The word as met in `hit`, which is None for a HIT that has not begun."""
        word = bare(foreign)
        rewarded = self._rewarded_in.get(word, {})
        return Slot(
            position,
            word,
            tuple(dict.fromkeys(words_in(reference))),
            ipa,
            rewarded=frozenset(guess for guess, first in rewarded.items() if first != hit),
            rejected=frozenset(self._rejected.get((hit, word), ())),
        )


def puzzle_from(
    learner: str,
    shown: Iterable[Piece],
    references: Mapping[int, str],
    history: History,
    hit: int | None = None,
) -> Puzzle:
    """Read a displayed sentence. Positions are in displayed order, and slots follow its boxes."""
    slots, context, position = [], [], 0
    for piece in shown:
        width = 1
        if piece.kind == "box":
            slots.append(history.slot(hit, position, piece.text, references[piece.token]))
        elif piece.kind != "foreign":
            words = words_in(piece.answer or piece.text)
            context += [Observed(position + offset, word) for offset, word in enumerate(words)]
            width = max(len(words), 1)
        position += width
    return Puzzle(learner, tuple(slots), tuple(context))
