"""Other right answers. Each holds wherever the course has that word with that translation."""

from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db.models import Count

from comprehension.engine.game import MAX_GUESS_LENGTH
from comprehension.engine.normalisation import BLANK, COPY
from comprehension.engine.rubric import Feedback
from comprehension.models import Guess, Sentence
from comprehension.texts import editions
from language.lexicon import bare, is_offensive, words_in
from lms.models import Course

_MOST_WORDS = 5
_GUESSES_OFFERED = 4


def accept(sentence: Sentence, token: int, english: str) -> int:
    """Returns the number of sentences in which it now counts."""
    course, meaning = sentence.text.course, _meaning(sentence, token)
    words = words_in(english)
    if not 0 < len(words) <= _MOST_WORDS or len(english) > MAX_GUESS_LENGTH or "," in english:
        raise ValidationError("Give one English word or short phrase at a time.")
    with editions.editing(course):
        course.synonyms.get_or_create(
            foreign=meaning[0], reference=meaning[1], english=" ".join(words)
        )
        return _spread(course, meaning)


def remove(sentence: Sentence, token: int, english: str) -> int:
    course, meaning = sentence.text.course, _meaning(sentence, token)
    with editions.editing(course):
        found = course.synonyms.filter(foreign=meaning[0], reference=meaning[1])
        found.filter(english=bare(english)).delete()
        return _spread(course, meaning)


def commonest_wrong_guesses(sentence: Sentence) -> dict[int, list[tuple[str, int]]]:
    """By foreign token, each with the number of learners who made it."""
    wrong = Guess.objects.filter(
        submission__hit__sentence=sentence, feedback__in=[Feedback.CLOSE, Feedback.WRONG]
    ).exclude(normal__in=[BLANK, COPY])
    counted = wrong.values_list("token", "normal").annotate(
        learners=Count("submission__hit__learner", distinct=True)
    )
    offered: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for token, word, learners in counted.order_by("-learners", "normal"):
        # Until they are marked again, guesses at a new synonym still count as wrong.
        is_accepted = word in sentence.bitext.synonyms.get(token, ())
        if len(offered[token]) < _GUESSES_OFFERED and not is_accepted and not is_offensive(word):
            offered[token].append((word, learners))
    return offered


def _meaning(sentence: Sentence, token: int) -> editions.Meaning:
    if meaning := editions.meanings(sentence.bitext).get(token):
        return meaning
    raise ValidationError("That word has no translation to guess. Link it first.")


def _spread(course: Course, meaning: editions.Meaning) -> int:
    sentences = Sentence.objects.filter(text__course=course, is_playable=True)
    word = next(iter(words_in(meaning[0])), "")
    having = {
        sentence: sentence.wording
        for sentence in sentences
        if word in words_in(sentence.foreign)
        and meaning in editions.meanings(sentence.bitext).values()
    }
    editions.revise(course, having)
    return len(having)
