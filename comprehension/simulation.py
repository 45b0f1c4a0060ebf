"""Enrols simulated learners and has them play."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import count, cycle, islice
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from comprehension import contexts
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.simulation import (
    SECONDS_A_ROUND,
    STRATEGIES,
    SimulatedLearner,
    planted_weights,
)
from comprehension.engine.vocabulary import Vocabulary
from comprehension.models import Hit, Sentence
from comprehension.play import advance, store_rounds
from lms.jobs import Report
from lms.models import Course, Learner

HITS_A_SITTING = 5
BETWEEN_SITTINGS = timedelta(days=2)


def simulate(
    course: Course, learner_count: int, hit_count: int, seed: int, report: Report
) -> tuple[dict[Learner, SimulatedLearner], int]:
    """The learners take turns, and the strategies in turn, in sittings that end now.

    Returns who plays each learner, and the number of their submissions.
    """
    _refuse_real_course(course)
    sentences = list(Sentence.objects.playable_in(course))
    if not sentences:
        raise ValidationError(f"The course {course.slug} has no playable sentences. Import some.")
    report("Simulating learners", 0)
    random = Random(seed)
    vocabulary = Vocabulary.build(english=[sentence.english for sentence in sentences])
    learners = list(islice(_new_learners(course), learner_count))
    players = [
        (
            learner,
            SimulatedLearner(
                learner.name, planted_weights(strategy, random), vocabulary, random, course.language
            ),
            _shuffled_forever(sentences, random),
        )
        for learner, strategy in zip(learners, cycle(STRATEGIES))
    ]

    hits, rounds, states = [], [], set()
    for number, (learner, player, upcoming) in zip(range(hit_count), cycle(players)):
        hit = Hit(learner=learner, sentence=next(upcoming))
        sentence = MacaronicSentence.start(hit.sentence.bitext)
        if number // len(players) % HITS_A_SITTING == 0:
            player.clock += BETWEEN_SITTINGS.total_seconds()
        played = []
        for puzzle, each in player.play(sentence, number):
            played.append(each)
            rounds.append((hit, len(played), player.clock, each))
            states.add(puzzle.gapped)
        advance(hit, sentence, played)
        hits.append(hit)
        report("Simulating learners", 0.9 * (number + 1) / hit_count)

    began = timezone.now() - timedelta(seconds=max(player.clock for _, player, _ in players))
    dated = [(hit, n, began + timedelta(seconds=clock), each) for hit, n, clock, each in rounds]
    for hit, n, time, _ in dated:
        hit.finished_at = time
        if n == 1:
            hit.started_at = time - timedelta(seconds=SECONDS_A_ROUND)
    with transaction.atomic():
        _refuse_real_course(course)  # Someone may have enrolled meanwhile.
        Learner.objects.bulk_create(learners)
        Hit.objects.bulk_create(hits)
        contexts.request_readings(course, states, at_once=True)
        return {learner: player for learner, player, _ in players}, len(store_rounds(dated))


def _refuse_real_course(course: Course) -> None:
    if course.learners.filter(is_simulated=False).exists():
        raise ValidationError(
            f"The course {course.slug} has real learners. Simulate in a course of its own."
        )


def _new_learners(course: Course) -> Iterator[Learner]:
    taken = set(course.learners.values_list("external_id", flat=True))
    for number in count(1):
        if (external_id := f"sim-{number:03}") not in taken:
            name = f"Simulated learner {number:03}"
            yield Learner(course=course, external_id=external_id, name=name, is_simulated=True)


def _shuffled_forever(sentences: Sequence[Sentence], random: Random) -> Iterator[Sentence]:
    while True:
        yield from random.sample(sentences, len(sentences))
