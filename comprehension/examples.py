"""Reads stored play into the form that the engine learns from."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import QuerySet

from comprehension.engine.feedback import Feedback
from comprehension.engine.history import History
from comprehension.engine.macaronic import Clue, Piece
from comprehension.engine.puzzle import Example, puzzle_from
from comprehension.models import Guess, Sentence, Submission
from comprehension.models.reading import Click
from language.lexicon import bare
from lms.models import Course, Learner
from lms.queries import prepared

_Click = tuple[float, str, str]  # Its time, the word and its reference.


class _Guess(NamedTuple):
    submission: int
    token: int
    foreign: str
    reference: str
    typed: str
    normal: str
    feedback: str


def learner_key(learner_id: int) -> str:
    """How models name a learner. It survives a change of name or of LMS ID."""
    return str(learner_id)


def course_examples(course: Course) -> list[Example]:
    """Every submission but a test student's, in order of time."""
    histories: dict[int, History] = defaultdict(lambda: History(course.language))
    played = Submission.objects.filter(hit__learner__course=course, hit__learner__is_trial=False)
    examples, clicks = [], _clicks(_click_rows(reading__learner__course=course))
    rounds = _rounds(list(_round_rows(played, "hit__learner", "shown")), _guess_rows(played))
    for hit, time, guesses, clues, learner, shown in rounds:
        history, references = histories[learner], {g.token: g.reference for g in guesses}
        _record_clicks(history, clicks[learner], until=time)
        pieces = map(Piece._make, shown)
        puzzle = puzzle_from(learner_key(learner), pieces, references, history, time, hit)
        normal, typed = tuple(g.normal for g in guesses), tuple(g.typed for g in guesses)
        right = tuple(g.feedback == Feedback.CORRECT for g in guesses)
        examples.append(Example(puzzle, normal, typed, hit, right))
        history.record_round(hit, time, guesses, clues)
    return examples


def history_of(learner: Learner, words: Iterable[str]) -> History:
    history = History(learner.course.language, only_for=words)
    clicks = _clicks(_clicks_of(learner.pk))[learner.pk]
    for hit, time, guesses, clues in _rounds(_rounds_of(learner.pk), _guesses_of(learner.pk)):
        _record_clicks(history, clicks, until=time)
        history.record_round(hit, time, guesses, clues)
    _record_clicks(history, clicks, until=math.inf)
    return history


def course_english(course: Course) -> list[str]:
    return list(Sentence.objects.playable_in(course).values_list("english", flat=True))


def _clicks(rows: Iterable[Any]) -> dict[int, deque[_Click]]:
    """By learner, in order of time."""
    found: dict[int, deque[_Click]] = defaultdict(deque)
    for learner, time, foreign, reference in rows:
        found[learner].append((time.timestamp(), bare(foreign), reference))
    return found


def _record_clicks(history: History, clicks: deque[_Click], until: float) -> None:
    while clicks and clicks[0][0] <= until:
        history.record_click(*clicks.popleft())


def _rounds(rows: list[Any], guesses: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    """The HIT, time, guesses and clues of each, and then any further fields.

    Read `rows` first: a submission that arrives between the two queries is then left out whole.
    """
    made = map(_Guess._make, guesses)
    guesses_in = {pk: list(own) for pk, own in groupby(made, key=lambda guess: guess.submission)}
    for pk, hit, time, revealed, *more in rows:
        if pk in guesses_in:  # Its learner may have been deleted meanwhile.
            yield hit, time.timestamp(), guesses_in[pk], list(map(Clue._make, revealed)), *more


def _round_rows(submissions: QuerySet[Submission], *more_fields: str) -> QuerySet[Submission, Any]:
    fields = "pk", "hit", "created_at", "revealed", *more_fields
    return submissions.order_by("created_at", "pk").values_list(*fields)


def _guess_rows(submissions: QuerySet[Submission]) -> QuerySet[Guess, Any]:
    guesses = Guess.objects.filter(submission__in=submissions).order_by("submission", "pk")
    return guesses.values_list(*_Guess._fields)


def _click_rows(**whose: Any) -> QuerySet[Click, Any]:
    fields = "reading__learner", "created_at", "foreign", "reference"
    return Click.objects.filter(**whose).order_by("pk").values_list(*fields)


_rounds_of = prepared(lambda learner: _round_rows(Submission.objects.filter(hit__learner=learner)))
_guesses_of = prepared(lambda learner: _guess_rows(Submission.objects.filter(hit__learner=learner)))
_clicks_of = prepared(lambda learner: _click_rows(reading__learner=learner))
