"""Keeps the class's first guesses at each word, so that a prediction can read them at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Count

from comprehension.engine.game import Round
from comprehension.engine.puzzle import Tally
from comprehension.models import LONGEST_WORD, FirstGuess, Hit
from language.lexicon import bare
from lms.models import Learner


def record_first_guesses(rounds: Sequence[tuple[Hit, Round]]) -> None:
    made = [
        (hit, bare(guess.foreign), guess.normal)
        for hit, played in rounds
        for guess in played.guesses
        if max(len(bare(guess.foreign)), len(guess.normal)) <= LONGEST_WORD
    ]
    earlier = FirstGuess.objects.filter(
        learner__in={hit.learner_id for hit, _ in rounds}, word__in={word for _, word, _ in made}
    )
    first_hits = {
        (who, word): hit for who, word, hit in earlier.values_list("learner", "word", "hit")
    }
    FirstGuess.objects.bulk_create(
        (
            FirstGuess(
                course_id=hit.learner.course_id,
                learner_id=hit.learner_id,
                hit_id=hit.pk,
                word=word,
                guess=guess,
            )
            for hit, word, guess in dict.fromkeys(made)
            if first_hits.setdefault((hit.learner_id, word), hit.pk) == hit.pk
        ),
        ignore_conflicts=True,  # The same guess may have been made in an earlier round.
    )


def classmates_tallies(learner: Learner, words: Collection[str]) -> dict[str, Tally]:
    others = FirstGuess.objects.filter(course=learner.course_id, word__in=words).exclude(
        learner=learner
    )
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for word, guess, count in others.values_list("word", "guess").annotate(Count("learner")):
        counts[word][guess] = count
    return {word: Tally(counts[word]) for word in words}
