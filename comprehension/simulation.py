"""Enrols simulated learners and has them play."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from random import Random

from django.core.exceptions import ValidationError
from django.db import transaction

from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.simulation import STRATEGIES, SimulatedLearner, planted_weights
from comprehension.engine.vocabulary import Vocabulary
from comprehension.models import Hit, Sentence
from comprehension.play import advance, store_rounds
from lms.jobs import Report
from lms.models import Course, Learner


def simulate(
    course: Course, learner_count: int, hit_count: int, seed: int, report: Report
) -> tuple[list[Learner], int]:
    """The learners take turns, and the strategies in turn. Returns them and their submissions."""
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
            SimulatedLearner(learner.name, planted_weights(strategy, random), vocabulary, random),
            _shuffled_forever(sentences, random),
        )
        for learner, strategy in zip(learners, cycle(STRATEGIES))
    ]

    hits, rounds = [], []
    for number, (learner, player, upcoming) in zip(range(hit_count), cycle(players)):
        hit = Hit(learner=learner, sentence=next(upcoming))
        sentence = MacaronicSentence.start(hit.sentence.bitext)
        played = [each for _, each in player.play(sentence, number, course.language)]
        advance(hit, sentence, played)
        hits.append(hit)
        rounds += [(hit, n, each) for n, each in enumerate(played, start=1)]
        report("Simulating learners", 0.9 * (number + 1) / hit_count)

    with transaction.atomic():
        _refuse_real_course(course)  # Someone may have enrolled meanwhile.
        Learner.objects.bulk_create(learners)
        Hit.objects.bulk_create(hits)
        return learners, len(store_rounds(rounds))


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
