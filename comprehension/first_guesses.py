"""Reads the class's first guesses at each word, which `insights.tallies` keeps for predictions."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count

from comprehension.engine.puzzle import Tally
from comprehension.models import FirstGuess
from lms.models import Learner


def classmates_tallies(learner: Learner, words: Collection[str]) -> dict[str, Tally]:
    # By ID, so that the count still reads nothing but its index.
    trials = Learner.objects.filter(course=learner.course_id, is_trial=True).order_by()
    guesses = FirstGuess.objects.filter(course=learner.course_id, word__in=words)
    others = guesses.exclude(learner__in=[learner.pk, *trials.values_list("pk", flat=True)])
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for word, guess, count in others.values_list("word", "guess").annotate(Count("learner")):
        counts[word][guess] = count
    return {word: Tally(counts[word]) for word in words}
