"""Reads the class's first guesses at each word, which `insights.tallies` keeps for predictions."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Count, QuerySet

from comprehension.engine.puzzle import Tally
from comprehension.models import FirstGuess
from lms.models import Learner
from lms.queries import prepared


def classmates_tallies(learner: Learner, words: Collection[str]) -> dict[str, Tally]:
    # By ID, so that the count still reads nothing but its index.
    left_out = [learner.pk, *_trials(learner.course_id)]
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for word, guess, count in _counts(learner.course_id, words, left_out):
        counts[word][guess] = count
    return {word: Tally(counts[word]) for word in words}


@prepared
def _trials(course: int) -> QuerySet[Learner, int]:
    trials = Learner.objects.filter(course=course, is_trial=True)
    return trials.order_by().values_list("pk", flat=True)


@prepared
def _counts(course: int, words: Collection[str], left_out: list[int]) -> QuerySet[FirstGuess, Any]:
    guesses = FirstGuess.objects.filter(course=course, word__in=words).exclude(learner__in=left_out)
    return guesses.values_list("word", "guess").annotate(Count("learner"))
