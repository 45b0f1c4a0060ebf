"""Stores play from elsewhere, all of it or none."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from comprehension import play
from comprehension.contexts import request_readings
from comprehension.engine.game import Round
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.puzzle import gapped_english
from comprehension.engine.rubric import Earnings
from comprehension.exchange import replaying
from comprehension.exchange.plans import Arrival, Plan, plan_import
from comprehension.exchange.rows import HitRow
from comprehension.insights.learning import learn_if_due
from comprehension.insights.tallies import recount
from comprehension.models import Guess, Hit, Sentence, Text
from comprehension.texts import editions, synonyms
from lms.locks import lock_learners
from lms.models import Course, Learner
from lms.results import results_changed

DEFAULT_TITLE = "Played elsewhere"
_CHANGED = "One of these HITs was played on here meanwhile. Nothing was imported."

_Dated = tuple[Hit, int, datetime, Round]


class Imported(NamedTuple):
    submissions: int
    already_here: int
    hits: int
    sentences: int
    learners: int


def import_play(course: Course, rows: Mapping[int, HitRow]) -> Imported:
    # The lock keeps out edits to the sentences, and another import of the same rows.
    with editions.editing(course):
        plan = plan_import(course, rows)
        if plan.arrivals:
            Learner.objects.bulk_create(plan.learners)
            # Before their sentences and HITs, as a merge and an erasure do.
            lock_learners(*{arrival.learner.pk for arrival in plan.arrivals})
            _store_sentences(course, plan)
            _store_play(course, plan.arrivals)
    new_hits = sum(arrival.hit is None for arrival in plan.arrivals)
    return Imported(
        plan.rounds, plan.already_here, new_hits, len(plan.sentences), len(plan.learners)
    )


def _store_sentences(course: Course, plan: Plan) -> None:
    """New ones go into unpublished texts, so that no learner meets them unchecked."""
    texts = {text.title: text for text in course.texts.filter(is_published=False)}
    for title, sentence in plan.sentences:
        if (title := title or DEFAULT_TITLE) not in texts:
            texts[title] = Text.objects.create(course=course, title=title, is_published=False)
        sentence.text = texts[title]
    editions.create(course, [sentence for _, sentence in plan.sentences])
    for (_, token, english), sentence in plan.synonyms.items():
        synonyms.accept(sentence, token, english)
    if plan.synonyms:
        fresh = Sentence.objects.in_bulk({arrival.sentence.pk for arrival in plan.arrivals})
        for arrival in plan.arrivals:
            arrival.sentence = fresh[arrival.sentence.pk]


def _store_play(course: Course, arrivals: Sequence[Arrival]) -> None:
    learners = sorted({arrival.learner.pk for arrival in arrivals})
    continued = _held([arrival for arrival in arrivals if arrival.hit])
    in_play = Hit.objects.filter(learner__in=learners, finished_at=None).exclude(pk__in=continued)
    taken = set(in_play.values_list("learner", "sentence"))
    hits, rounds = [], []
    for arrival in arrivals:
        row = arrival.row
        started_at = row.get("started_at", row["submissions"][0]["time"])
        hit = continued.get(arrival.hit or 0) or Hit(learner=arrival.learner, started_at=started_at)
        rounds += _play(hit, arrival, taken)
        hits.append(hit)
    # The finished first, to free the place of a learner's one open HIT of a sentence.
    for hit in sorted(continued.values(), key=lambda hit: hit.finished_at is None):
        hit.save(update_fields=play.PROGRESS)
    Hit.objects.bulk_create(hit for hit in hits if hit.pk is None)
    request_readings(course, (gapped_english(played.shown) for *_, played in rounds), at_once=False)
    play.store_rounds(rounds)
    if len(rounds) == 1:  # A lone round was counted as the learner's latest, and may not be.
        recount(learners)
    results_changed(course, "game", learners)
    if not arrivals[0].learner.is_simulated:  # A simulation is trained by whoever runs it.
        transaction.on_commit(lambda: learn_if_due(course), robust=True)


def _held(arrivals: Sequence[Arrival]) -> dict[int, Hit]:
    """The HITs that they continue, which nobody can now play on or mark again."""
    for arrival in arrivals:
        play.hold(arrival.sentence)
    hits = Hit.objects.select_for_update().in_bulk([arrival.hit for arrival in arrivals])
    known = {arrival.hit: arrival.known for arrival in arrivals}
    if {pk: hit.rounds_played for pk, hit in hits.items()} != known:
        raise ValidationError(_CHANGED)
    return hits


def _play(hit: Hit, arrival: Arrival, taken: set[tuple[int, int]]) -> list[_Dated]:
    """Bring the HIT up to date, and return its new rounds. `taken` has the open HITs."""
    hit.sentence, given = arrival.sentence, arrival.row["submissions"][arrival.known :]
    if hit.pk:
        sentence = hit.macaronic().carried_to(hit.sentence.bitext)
        earnings = Earnings(
            Guess.objects.filter(submission__hit=hit).values_list("token", "points")
        )
    else:
        sentence, earnings = MacaronicSentence.start(hit.sentence.bitext), Earnings()
    rounds = list(replaying.marked(sentence, given, earnings))

    finished_at, place = (
        arrival.row.get("finished_at", given[-1]["time"]),
        (hit.learner_id, hit.sentence_id),
    )
    if finished_at is None and sentence.boxes and place not in taken:
        taken.add(place)
    else:
        finished_at = finished_at or given[-1]["time"]
        replaying.give_away_the_rest(sentence)
    play.advance(hit, sentence, rounds)
    hit.finished_at = finished_at
    return [
        (hit, number, row["time"], played)
        for number, (row, played) in enumerate(zip(given, rounds, strict=True), arrival.known + 1)
    ]
