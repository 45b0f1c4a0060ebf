"""Keeps what is derived from play up to date."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from comprehension.insights import counting
from comprehension.insights.counting import Played
from comprehension.insights.learning import learn_if_due
from comprehension.models import FirstGuess, Guess, Hit, Submission
from comprehension.models.insights import DayTally, WordTally
from language.lexicon import bare
from lms.locks import lock_learners
from lms.models import Learner

_LEARNERS_AT_ONCE = 50
_ROWS_AT_ONCE = 2_000
# Each table, its kind of row, and the fold that makes the rows.
_TABLES: list[tuple[Any, Any, Callable[..., set[Any]]]] = [
    (FirstGuess, counting.FirstGuessRow, counting.first_guesses),
    (WordTally, counting.WordRow, counting.words),
    (DayTally, counting.DayRow, counting.days),
]


def count_rounds(hits: Sequence[Hit]) -> None:
    """Give each round's HIT, in the transaction that stored it. Bulk play starts no training."""
    if len(hits) != 1:
        recount({hit.learner_id for hit in hits})
        return
    [hit] = hits
    # Or two of one learner's HITs, submitted at once, would each add to the same old tally.
    lock_learners(hit.learner_id)
    guesses = _read(Submission.objects.filter(hit=hit, round=hit.rounds_played))
    words = {bare(guess.foreign) for guess in guesses}
    for table, row, fold in _TABLES:
        rows = table.objects.filter(learner=hit.learner_id)
        stored = _stored(rows if table is DayTally else rows.filter(word__in=words), row)
        _replace(table, stored, fold(stored, guesses))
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
    fresh = (table(**row._asdict()) for row in sorted(wanted - stored.keys()))
    table.objects.bulk_create(fresh, batch_size=_ROWS_AT_ONCE)


def _in_batches(ids: list[int], size: int) -> list[list[int]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
