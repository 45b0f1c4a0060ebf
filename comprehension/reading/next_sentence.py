"""Chooses the sentence that a learner plays next."""

from collections import Counter
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from comprehension.engine.adaptation import choose_sentence
from comprehension.models import FirstGuess, Hit, Sentence
from comprehension.predictions import chances, usable_version
from language.lexicon import words_in
from lms.models import Course, Learner
from lms.queries import prepared
from lms.serving.rush import rush

# The model takes some milliseconds a sentence, so it sees a shortlist of the earliest ones.
_LOOKED_AT = 200
_FAMILIAR, _IN_ORDER = 5, 3
_words_in = lru_cache(maxsize=10_000)(words_in)


def next_sentence(learner: Learner) -> Sentence:
    """Of those that they have played least, so that none comes again before all have come."""
    plays = Counter(_played(learner.pk))
    if not (ids := _playable(learner.course_id)):
        raise ValidationError("This course has no sentences to play yet.")
    fewest = min(plays[pk] for pk in ids)
    least_played = [pk for pk in ids if plays[pk] == fewest][:_LOOKED_AT]
    # The choice is a third of all that play costs. In a rush, the text's own order will do.
    if rush.is_on and (in_order := _sentences(least_played[:1])):
        return in_order[0]
    shortlist = _shortlist(learner, least_played)
    predicted = chances(usable_version(learner.course), learner, shortlist)
    options = [
        (list(words.values()), sentence.text.target / 100)
        for sentence, words in zip(shortlist, predicted, strict=True)
    ]
    return shortlist[choose_sentence(options)]


def _shortlist(learner: Learner, ids: list[int]) -> list[Sentence]:
    met, wordings = set(_words_met(learner.pk)), dict(_foreign_sides(ids))

    def share_new(pk: int) -> float:
        words = _words_in(wordings[pk])
        return sum(word not in met for word in words) / max(len(words), 1)

    ids = list(wordings)  # One may just have been deleted.
    chosen = ids[:_IN_ORDER] + sorted(ids[_IN_ORDER:], key=share_new)[:_FAMILIAR]
    return sorted(_sentences(chosen), key=lambda sentence: chosen.index(sentence.pk))


@prepared
def _played(learner: int) -> QuerySet[Hit, int]:
    return Hit.objects.filter(learner=learner).values_list("sentence", flat=True)


@prepared
def _playable(course: Course) -> QuerySet[Sentence, int]:
    return Sentence.objects.playable_in(course).values_list("pk", flat=True)


@prepared
def _words_met(learner: int) -> QuerySet[FirstGuess, str]:
    return FirstGuess.objects.filter(learner=learner).values_list("word", flat=True).distinct()


@prepared
def _foreign_sides(ids: list[int]) -> QuerySet[Sentence, Any]:
    return Sentence.objects.filter(pk__in=ids).values_list("pk", "foreign")


@prepared
def _sentences(ids: list[int]) -> QuerySet[Sentence]:
    return Sentence.objects.filter(pk__in=ids).select_related("text").order_by()
