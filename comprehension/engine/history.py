"""What one learner has been told so far, and how much of it is fresh."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple, Protocol

from comprehension.engine.feedback import Feedback
from comprehension.engine.macaronic import Clue
from comprehension.engine.normalisation import BLANK
from language.lexicon import bare, distinct_words
from language.stems import stem

# Forgetting follows a power law: 0.61 is left after an hour, 0.29 after a day, 0.12 after a month.
_FADING_SECONDS = 600
_FADING_POWER = 0.25
# Recent form reaches back about fifty guesses.
_FORM_KEPT = 0.98
_NO_HIT = -1


class Trace(NamedTuple):
    """An English word that the learner has met with a foreign one."""

    word: str
    freshness: float
    times: int


class Memory(NamedTuple):
    """All that a learner's history says about one foreign word."""

    # The paper's two: right in another HIT, and wrong earlier in this one.
    rewarded: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()
    revealed: frozenset[str] = frozenset()
    # Meanings that were rewarded or revealed, in any HIT; the same for its other forms.
    learned: tuple[Trace, ...] = ()
    learned_of_relatives: tuple[Trace, ...] = ()
    wrong_before: tuple[Trace, ...] = ()
    just_left_blank: bool = False


class Form(NamedTuple):
    """Counts of the learner's guesses, in which older ones count for less."""

    guesses: float = 0
    right: float = 0
    blank: float = 0


class Marked(Protocol):
    """A guess in the game."""

    @property
    def foreign(self) -> str: ...
    @property
    def reference(self) -> str: ...
    @property
    def normal(self) -> str: ...
    @property
    def feedback(self) -> str: ...


class _Event(IntEnum):
    RIGHT = auto()
    REVEALED = auto()
    WRONG = auto()


class _Seen(NamedTuple):
    first_hit: int
    last_time: float
    times: int


def freshness(seconds: float) -> float:
    return (1 + max(seconds, 0) / _FADING_SECONDS) ** -_FADING_POWER


class History:
    """Record in order of time, so that it only looks back. A lone foreign word is `bare`."""

    def __init__(self, language: str = "", only_for: Iterable[str] | None = None) -> None:
        """With `only_for`, it saves time by remembering only what bears on those words."""
        self.language, self.form = language, Form()
        self._stems = None if only_for is None else {stem(word, language) for word in only_for}
        self._seen: dict[str, dict[tuple[_Event, str], _Seen]] = defaultdict(dict)
        self._learned: dict[str, dict[tuple[str, str], _Seen]] = defaultdict(dict)
        self._missed_in: dict[tuple[int | None, str], set[str]] = defaultdict(set)

    def record(self, hit: int, time: float, foreign: str, guess: str, correct: bool) -> None:
        guesses, right, blank = self.form
        self.form = Form(
            _FORM_KEPT * guesses + 1,
            _FORM_KEPT * right + correct,
            _FORM_KEPT * blank + (guess == BLANK),
        )
        if not self._matters(foreign):
            return
        if not correct:
            self._missed_in[hit, foreign].add(guess)
        if guess != BLANK:
            self._note(_Event.RIGHT if correct else _Event.WRONG, hit, time, foreign, guess)

    def record_round(
        self, hit: int, time: float, guesses: Iterable[Marked], clues: Iterable[Clue]
    ) -> None:
        translated = [(c.foreign.split(), distinct_words(c.english)) for c in clues if c.english]
        for guess in guesses:
            correct, foreign = guess.feedback == Feedback.CORRECT, bare(guess.foreign)
            self.record(hit, time, foreign, guess.normal, correct)
            for tokens, english in () if correct else translated:
                if guess.foreign in tokens and self._matters(foreign):
                    for word in filter(english.__contains__, distinct_words(guess.reference)):
                        self._note(_Event.REVEALED, hit, time, foreign, word)

    def record_click(self, time: float, foreign: str, reference: str) -> None:
        """They asked for the word while reading: it was not known, and now they have been told."""
        if self._matters(foreign):
            for word in distinct_words(reference):
                self._seen[foreign].pop((_Event.RIGHT, word), None)
                self._note(_Event.REVEALED, _NO_HIT, time, foreign, word)

    def recall(self, foreign: str, time: float, hit: int | None = None) -> Memory:
        """`hit` is None for a HIT that has not begun."""
        family = self._learned.get(stem(foreign, self.language), {})
        own, missed = self._seen.get(foreign, {}), self._missed_in.get((hit, foreign), set())
        if not (family or own or missed):
            return Memory()
        rewarded, revealed, wrong = [], [], []
        for (event, word), seen in own.items():
            if event is _Event.REVEALED:
                revealed.append(word)
            elif seen.first_hit != hit and event is _Event.RIGHT:
                rewarded.append(word)
            elif seen.first_hit != hit:
                wrong.append(_trace(word, seen, time))
        learned: dict[bool, list[Trace]] = {True: [], False: []}
        for (form, word), seen in family.items():
            learned[form == foreign].append(_trace(word, seen, time))
        return Memory(
            frozenset(rewarded),
            frozenset(missed - {BLANK}),
            frozenset(revealed),
            tuple(learned[True]),
            tuple(learned[False]),
            tuple(wrong),
            BLANK in missed,
        )

    def _matters(self, foreign: str) -> bool:
        return self._stems is None or stem(foreign, self.language) in self._stems

    def _note(self, event: _Event, hit: int, time: float, foreign: str, word: str) -> None:
        own = self._seen[foreign]
        own[event, word] = _once_more(own.get((event, word)), hit, time)
        if event is not _Event.WRONG:
            family = self._learned[stem(foreign, self.language)]
            family[foreign, word] = _once_more(family.get((foreign, word)), hit, time)


def _once_more(seen: _Seen | None, hit: int, time: float) -> _Seen:
    return _Seen(seen.first_hit, time, seen.times + 1) if seen else _Seen(hit, time, 1)


def _trace(word: str, seen: _Seen, time: float) -> Trace:
    return Trace(word, freshness(time - seen.last_time), seen.times)
