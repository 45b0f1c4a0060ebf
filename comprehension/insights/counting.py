"""Folds guesses, in order of play, into the rows of the derived tables.

Each kind of row has its table's columns. Each fold takes the rows so far and returns them all.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone

from comprehension.engine.feedback import Feedback
from comprehension.models import LONGEST_WORD
from language.lexicon import bare


class Played(NamedTuple):
    """A guess, with where and when it was made."""

    course: int
    learner: int
    sentence: int
    hit: int
    round: int
    time: datetime
    foreign: str
    reference: str
    normal: str
    feedback: str

    @property
    def is_right(self) -> bool:
        return self.feedback == Feedback.CORRECT


class FirstGuessRow(NamedTuple):
    course_id: int
    learner_id: int
    hit_id: int
    word: str
    guess: str


class DayRow(NamedTuple):
    learner_id: int
    day: date
    rounds: int = 0
    sentences: int = 0
    tries: int = 0
    right: int = 0


class WordRow(NamedTuple):
    course_id: int
    learner_id: int
    word: str
    tries: int
    right: int
    tried_at: datetime
    sentence_id: int
    foreign: str
    reference: str
    guess: str
    was_right: bool


def first_guesses(so_far: Iterable[FirstGuessRow], guesses: Sequence[Played]) -> set[FirstGuessRow]:
    rows = set(so_far)
    first_hits = {(row.learner_id, row.word): row.hit_id for row in rows}
    for word, guess in _by_word(guesses):
        fits = len(guess.normal) <= LONGEST_WORD
        if fits and first_hits.setdefault((guess.learner, word), guess.hit) == guess.hit:
            rows.add(FirstGuessRow(guess.course, guess.learner, guess.hit, word, guess.normal))
    return rows


def days(so_far: Iterable[DayRow], guesses: Sequence[Played]) -> set[DayRow]:
    rows = {(row.learner_id, row.day): row for row in so_far}
    for (learner, time, _, number), made in groupby(
        guesses, lambda guess: (guess.learner, guess.time, guess.hit, guess.round)
    ):
        key = learner, day_of(time)
        row = rows.get(key, DayRow(*key))
        tries = [guess.is_right for guess in made if number == 1]
        rows[key] = row._replace(
            rounds=row.rounds + 1,
            sentences=row.sentences + (number == 1),
            tries=row.tries + len(tries),
            right=row.right + sum(tries),
        )
    return set(rows.values())


def day_of(time: datetime) -> date:
    """Not in the course's zone, which may change, and which a worker has not activated."""
    return timezone.localdate(time, timezone.get_default_timezone())


def words(so_far: Iterable[WordRow], guesses: Sequence[Played]) -> set[WordRow]:
    rows = {(row.learner_id, row.word): row for row in so_far}
    for word, guess in _by_word(guess for guess in guesses if guess.round == 1):
        before = rows.get((guess.learner, word))
        tries, right = (before.tries, before.right) if before else (0, 0)
        rows[guess.learner, word] = WordRow(
            *(guess.course, guess.learner, word, tries + 1, right + guess.is_right, guess.time),
            *(guess.sentence, guess.foreign, guess.reference, guess.normal, guess.is_right),
        )
    return set(rows.values())


def _by_word(guesses: Iterable[Played]) -> Iterator[tuple[str, Played]]:
    return ((word, g) for g in guesses if len(word := bare(g.foreign)) <= LONGEST_WORD)
