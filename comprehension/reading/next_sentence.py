"""Chooses the sentence that a learner plays next."""

from collections import Counter

from django.core.exceptions import ValidationError

from comprehension.engine.adaptation import choose_sentence
from comprehension.models import FirstGuess, Hit, Sentence
from comprehension.predictions import chances, usable_version
from language.lexicon import words_in
from lms.models import Learner

# The model takes some milliseconds a sentence, so it sees a shortlist of the earliest ones.
_LOOKED_AT = 200
_FAMILIAR, _IN_ORDER = 5, 3


def next_sentence(learner: Learner) -> Sentence:
    """Of those that they have played least, so that none comes again before all have come."""
    plays = Counter(Hit.objects.filter(learner=learner).values_list("sentence", flat=True))
    playable = Sentence.objects.playable_in(learner.course)
    if not (ids := list(playable.values_list("pk", flat=True))):
        raise ValidationError("This course has no sentences to play yet.")
    fewest = min(plays[pk] for pk in ids)
    least_played = [pk for pk in ids if plays[pk] == fewest][:_LOOKED_AT]
    shortlist = _shortlist(
        learner, list(Sentence.objects.filter(pk__in=least_played).select_related("text"))
    )
    predicted = chances(usable_version(learner.course), learner, shortlist)
    options = [
        (list(words.values()), sentence.text.target / 100)
        for sentence, words in zip(shortlist, predicted, strict=True)
    ]
    return shortlist[choose_sentence(options)]


def _shortlist(learner: Learner, sentences: list[Sentence]) -> list[Sentence]:
    met = set(FirstGuess.objects.filter(learner=learner).values_list("word", flat=True))

    def share_new(sentence: Sentence) -> float:
        words = words_in(sentence.foreign)
        return sum(word not in met for word in words) / max(len(words), 1)

    return sentences[:_IN_ORDER] + sorted(sentences[_IN_ORDER:], key=share_new)[:_FAMILIAR]
