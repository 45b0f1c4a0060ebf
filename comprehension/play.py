"""Starts HITs and takes submissions, for the page, the API and the simulation alike."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from comprehension.contexts import request_readings
from comprehension.engine.game import IllegalMove, Round, play_round
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.puzzle import gapped_english
from comprehension.insights.tallies import count_rounds
from comprehension.models import Guess, Hit, Sentence, Submission
from comprehension.reading.next_sentence import next_sentence
from lms.models import Learner


class StaleRound(ValidationError):
    """The guesses are for a round that is not the next, as from a second tab or a retry."""

    def __init__(self) -> None:
        super().__init__({"round": "That is not the round to play now. Nothing was changed."})


def start_hit(learner: Learner, sentence: Sentence | None = None) -> Hit:
    """Resume the learner's open HIT, or begin the first sentence that they have played least."""
    open_hits = Hit.objects.filter(learner=learner, finished_at=None)
    if sentence is None and (hit := open_hits.order_by("pk").last()):
        return hit
    sentence = sentence or next_sentence(learner)
    if not sentence.is_playable:
        raise ValidationError({"sentence": "This sentence has no linked word to guess."})
    state = MacaronicSentence.start(sentence.bitext).state()
    return open_hits.get_or_create(learner=learner, sentence=sentence, defaults={"state": state})[0]


def submit(hit: Hit, round_number: int, typed: Mapping[int, str]) -> Submission:
    """Mark one round of guesses, keyed by foreign token, and reveal the next clues."""
    if round_number != hit.next_round:
        raise StaleRound
    sentence = hit.macaronic()
    try:
        played = play_round(sentence, typed, hit.learner.course.language, Random())
    except IllegalMove as problem:
        raise ValidationError({"guesses": str(problem)}) from problem
    advance(hit, sentence, [played])
    fields = ("state", "rounds_played", "points", "finished_at")
    with transaction.atomic():
        # Of two requests for the same round, only one finds the HIT as it read it.
        unchanged = Hit.objects.filter(pk=hit.pk, rounds_played=round_number - 1)
        if not unchanged.update(**{field: getattr(hit, field) for field in fields}):
            raise StaleRound
        request_readings(hit.learner.course, [gapped_english(played.shown)], at_once=False)
        return store_rounds([(hit, round_number, timezone.now(), played)])[0]


def advance(hit: Hit, sentence: MacaronicSentence, rounds: Sequence[Round]) -> None:
    """Bring the HIT's fields up to date after `rounds`, without saving them."""
    hit.state = sentence.state()
    hit.rounds_played += len(rounds)
    hit.points = round(hit.points + sum(played.points for played in rounds), 2)
    hit.finished_at = None if sentence.boxes else timezone.now()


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
    Guess.objects.bulk_create(
        Guess(submission=submission, **vars(guess))
        for submission, (*_, played) in zip(submissions, rounds, strict=True)
        for guess in played.guesses
    )
    count_rounds([(hit, played) for hit, *_, played in rounds])
    return submissions
