"""Starts HITs and takes submissions, for the page, the API and the simulation alike."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from random import Random
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from comprehension.contexts import note_for_reading
from comprehension.engine.game import IllegalMove, Round, play_round
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.puzzle import gapped_english
from comprehension.engine.rubric import Earnings
from comprehension.insights.tallies import count_rounds, recount
from comprehension.models import Guess, Hit, Sentence, Submission
from comprehension.reading.next_sentence import next_sentence
from lms.locks import lock_learners
from lms.models import Learner
from lms.queries import insert, prepared, prepared_for_share, update
from lms.results import results_changed

# What `advance` sets.
PROGRESS = ("state", "edition", "rounds_played", "points", "finished_at")
_UNPUBLISHED = "This sentence's text is not published."


class StaleRound(ValidationError):
    """The guesses are for a round that is not the next, as from a second tab or a retry."""

    def __init__(self) -> None:
        super().__init__({"round": "That is not the round to play now. Nothing was changed."})


def start_hit(learner: Learner, sentence: Sentence | None = None) -> Hit:
    """Resume the learner's open HIT, or begin the sentence that suits them next."""
    if sentence and not sentence.text.is_published:
        raise ValidationError({"sentence": _UNPUBLISHED})
    if sentence and not sentence.is_playable:
        raise ValidationError({"sentence": "This sentence has no linked word to guess."})
    for hit in _resumable(learner.pk):
        hit.learner = learner
        if (not sentence or hit.sentence_id == sentence.pk) and not _finish_if_emptied(hit):
            return hit
    sentence = sentence or next_sentence(learner)
    opening = {
        "state": MacaronicSentence.start(sentence.bitext).state(),
        "edition": sentence.edition,
    }
    with suppress(IntegrityError), transaction.atomic():
        return Hit.objects.create(learner=learner, sentence=sentence, **opening)
    open_hits = Hit.objects.filter(finished_at=None)  # Another tab has just begun it.
    return open_hits.get_or_create(learner=learner, sentence=sentence, defaults=opening)[0]


def submit(hit: Hit, round_number: int, typed: Mapping[int, str]) -> Submission:
    """Mark one round of guesses, keyed by foreign token, and reveal the next clues."""
    if not hit.sentence.text.is_published:
        raise ValidationError({"hit": _UNPUBLISHED})
    if round_number != hit.next_round or _finish_if_emptied(hit):
        raise StaleRound
    sentence = hit.macaronic()
    earnings = Earnings(_earned(hit.pk) if hit.rounds_played else ())
    try:
        played = play_round(sentence, typed, hit.learner.course.language, Random(), earnings)
    except IllegalMove as problem:
        raise ValidationError({"guesses": str(problem)}) from problem
    with transaction.atomic():
        if _store_advance(hit, sentence, [played]):
            note_for_reading(hit.learner.course, gapped_english(played.shown))
            (submission,) = store_rounds([(hit, round_number, timezone.now(), played)])
            if hit.finished_at:
                results_changed(hit.learner.course, "game", [hit.learner_id])
            return submission
    # Another tab played this round, or the teacher's edit got in first.
    hit.refresh_from_db()
    hit.sentence = Sentence.objects.get(pk=hit.sentence_id)
    boxes = hit.macaronic().boxes
    return submit(hit, round_number, {token: typed[token] for token in typed if token in boxes})


def advance(hit: Hit, sentence: MacaronicSentence, rounds: Sequence[Round]) -> None:
    """Bring the HIT's fields up to date after `rounds`, without saving them."""
    hit.state, hit.edition = sentence.state(), hit.sentence.edition
    hit.rounds_played += len(rounds)
    hit.points = round(hit.points + sum(played.points for played in rounds), 2)
    hit.finished_at = None if sentence.boxes else timezone.now()


def hold(sentence: Sentence) -> bool:
    """Keep edits and rounds waiting until the transaction ends. False if it has been edited.

    So a round is either marked by the new edition, or stored before rescoring looks for it.
    """
    return bool(_unedited(sentence.pk, sentence.edition).select_for_update(no_key=True))


def _unedited(sentence: int, edition: int) -> QuerySet[Sentence, Any]:
    return Sentence.objects.filter(pk=sentence, edition=edition).order_by().values_list("pk")


# A class plays the same sentence, so its rounds wait for `hold` but not for each other.
_share = prepared_for_share(_unedited)


@prepared
def _resumable(learner: int) -> QuerySet[Hit]:
    hits = Hit.objects.filter(learner=learner, finished_at=None, sentence__text__is_published=True)
    return hits.select_related("sentence").order_by("-pk")


@prepared
def _earned(hit: int) -> QuerySet[Guess, tuple[int, float]]:
    return Guess.objects.filter(submission__hit=hit).values_list("token", "points")


def _store_advance(hit: Hit, sentence: MacaronicSentence, rounds: Sequence[Round]) -> bool:
    # Before the sentence and the HIT, as a merge, an erasure and a new term do. Also, two of one
    # learner's HITs, submitted at once, must not each add to the same old tally.
    lock_learners(hit.learner_id)
    # Of two requests for the same round, only one finds the HIT as it read it.
    as_read = {"id": hit.pk, "rounds_played": hit.rounds_played, "points": hit.points}
    advance(hit, sentence, rounds)
    fields = {field: getattr(hit, field) for field in PROGRESS} | {"updated_at": timezone.now()}
    is_unedited = _share(hit.sentence_id, hit.sentence.edition)
    return bool(is_unedited and update(Hit, fields, **as_read, finished_at=None))


def _finish_if_emptied(hit: Hit) -> bool:
    """An edit may have taken an open HIT's last box."""
    if (sentence := hit.macaronic()).boxes:
        return False
    with transaction.atomic():
        if _store_advance(hit, sentence, []):
            recount([hit.learner_id])
            results_changed(hit.learner.course, "game", [hit.learner_id])
    return True


def store_rounds(rounds: Sequence[tuple[Hit, int, datetime, Round]]) -> list[Submission]:
    """Each comes with its HIT, its number and its time."""
    submissions = Submission.objects.bulk_create(
        Submission(
            hit=hit,
            round=n,
            created_at=time,
            shown=played.shown,
            revealed=played.clues,
            points=played.points,
        )
        for hit, n, time, played in rounds
    )
    made = {s: played.guesses for s, (*_, played) in zip(submissions, rounds, strict=True)}
    insert(Guess, ({"submission_id": s.pk, **vars(guess)} for s in made for guess in made[s]))
    count_rounds(made)
    return submissions
