"""Keeps what is derived from play up to date."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from comprehension.engine.game import MarkedGuess
from comprehension.insights import counting
from comprehension.insights.counting import Played
from comprehension.insights.learning import learn_if_due
from comprehension.models import FirstGuess, Guess, Submission
from comprehension.models.insights import DayTally, WordTally
from language.lexicon import bare
from lms.locks import lock_learners
from lms.models import Learner
from lms.queries import insert, prepared

_LEARNERS_AT_ONCE = 50
_ROWS_AT_ONCE = 2_000
_Fold = Callable[..., set[Any]]
# Each table, its kind of row, and the fold that makes the rows.
_TABLES: list[tuple[Any, Any, _Fold]] = [
    (FirstGuess, counting.FirstGuessRow, counting.first_guesses),
    (WordTally, counting.WordRow, counting.words),
    (DayTally, counting.DayRow, counting.days),
]


def count_rounds(rounds: Mapping[Submission, Sequence[MarkedGuess]]) -> None:
    """Call it in the transaction that stored them, with their learners locked."""
    if len(rounds) != 1:  # Bulk play starts no training.
        recount({submission.hit.learner_id for submission in rounds})
        return
    [(submission, made)] = rounds.items()
    hit, time = submission.hit, submission.created_at
    about = hit.learner.course_id, hit.learner_id, hit.sentence_id, hit.pk, submission.round, time
    guesses = [Played(*about, g.foreign, g.reference, g.normal, g.feedback) for g in made]
    words = {bare(guess.foreign) for guess in guesses}
    _add(FirstGuess, counting.first_guesses, _first_guesses(hit.learner_id, words), guesses)
    if submission.round == 1:  # Only first tries count for a word.
        _add(WordTally, counting.words, _words(hit.learner_id, words), guesses, "word")
    _add(DayTally, counting.days, _days(hit.learner_id, str(counting.day_of(time))), guesses, "day")
    if hit.finished_at:
        transaction.on_commit(lambda: learn_if_due(hit.learner.course), robust=True)


def recount(learner_ids: Collection[int]) -> None:
    """Rebuild all that is derived from these learners' stored guesses."""
    for learners in _in_batches(sorted(learner_ids), _LEARNERS_AT_ONCE):
        with transaction.atomic():
            lock_learners(*learners, even_archived=True)
            guesses = _read(Submission.objects.filter(hit__learner__in=learners))
            for table, row, fold in _TABLES:
                stored = _stored(table.objects.filter(learner__in=learners), row)
                _replace(table, stored, fold((), guesses))


def count_earlier_play() -> None:
    """Of the learners who played before there were tallies."""
    uncounted = Learner.objects.filter(
        ~Exists(DayTally.objects.filter(learner=OuterRef("pk"))),
        Exists(Submission.objects.filter(hit__learner=OuterRef("pk"))),
    )
    recount(uncounted.values_list("pk", flat=True))


def before_merge(kept: Learner, duplicate: Learner) -> None:
    for table, *_ in _TABLES:
        table.objects.filter(learner=duplicate).delete()


def after_merge(kept: Learner) -> None:
    recount([kept.pk])


def _add(
    table: Any, fold: _Fold, so_far: list[Any], guesses: list[Played], one_for_each: str = ""
) -> None:
    changed = sorted(fold(so_far, guesses).difference(so_far))
    unique = ("learner_id", one_for_each) if one_for_each else ()
    insert(table, (row._asdict() for row in changed), replacing=unique)


@prepared
def _first_guesses(learner: int, words: set[str]) -> QuerySet[FirstGuess, Any]:
    rows = FirstGuess.objects.filter(learner=learner, word__in=words)
    return rows.values_list(*counting.FirstGuessRow._fields, named=True)


@prepared
def _words(learner: int, words: set[str]) -> QuerySet[WordTally, Any]:
    rows = WordTally.objects.filter(learner=learner, word__in=words)
    return rows.values_list(*counting.WordRow._fields, named=True)


@prepared
def _days(learner: int, day: str) -> QuerySet[DayTally, Any]:
    rows = DayTally.objects.filter(learner=learner, day=day)
    return rows.values_list(*counting.DayRow._fields, named=True)


def _read(submissions: QuerySet[Submission]) -> list[Played]:
    fields = "hit__learner__course", "hit__learner", "hit__sentence", "hit", "round", "created_at"
    rounds = {pk: about for pk, *about in submissions.values_list("pk", *fields)}
    guesses = Guess.objects.filter(submission__in=submissions).order_by("submission", "pk")
    made = guesses.values_list("submission", "foreign", "reference", "normal", "feedback")
    played = (Played(*rounds[submission], *guess) for submission, *guess in made)
    return sorted(played, key=lambda guess: guess.time)  # Imported play may be the older.


def _stored(rows: QuerySet[Any], row: Any) -> dict[Any, int]:
    return {row(*values): pk for pk, *values in rows.values_list("pk", *row._fields)}


def _replace(table: Any, stored: dict[Any, int], wanted: set[Any]) -> None:
    """Writes only what differs, since rescoring a sentence changes few of a learner's rows."""
    for stale in _in_batches([stored[row] for row in stored.keys() - wanted], _ROWS_AT_ONCE):
        table.objects.filter(pk__in=stale).delete()
    insert(table, (row._asdict() for row in sorted(wanted - stored.keys())))


def _in_batches(ids: list[int], size: int) -> list[list[int]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
