"""Other right answers. Each holds wherever the course has that word with that translation."""

from collections import defaultdict
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet

from comprehension.engine.feedback import Feedback
from comprehension.engine.game import MAX_GUESS_LENGTH
from comprehension.engine.normalisation import BLANK, COPY
from comprehension.models import Guess, Report, Sentence
from comprehension.texts import editions
from language.lexicon import bare, is_offensive, words_in
from lms.models import Course

_MOST_WORDS = 5
_GUESSES_OFFERED = 4


def accept(sentence: Sentence, token: int, english: str) -> int:
    """Returns the number of sentences in which it now counts."""
    course, meaning = sentence.text.course, _meaning(sentence, token)
    english = as_filed(english)
    with editions.editing(course):
        course.synonyms.get_or_create(foreign=meaning[0], reference=meaning[1], english=english)
        return _spread(course, meaning)


def as_filed(english: str) -> str:
    words = words_in(english)
    if not 0 < len(words) <= _MOST_WORDS or len(english) > MAX_GUESS_LENGTH or "," in english:
        raise ValidationError("Give one English word or short phrase at a time.")
    return " ".join(words)


def remove(sentence: Sentence, token: int, english: str) -> int:
    course, meaning = sentence.text.course, _meaning(sentence, token)
    with editions.editing(course):
        found = course.synonyms.filter(foreign=meaning[0], reference=meaning[1])
        found.filter(english=bare(english)).delete()
        return _spread(course, meaning)


def commonest_wrong_guesses(sentence: Sentence) -> dict[int, list[tuple[str, int]]]:
    """By foreign token, each with the number of learners who made it."""
    counted = (
        _wrong_guesses(sentence)
        .values_list("token", "normal")
        .annotate(learners=Count("submission__hit__learner", distinct=True))
    )
    offered: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for token, word, learners in counted.order_by("-learners", "normal"):
        if len(offered[token]) < _GUESSES_OFFERED and _may_be_offered(sentence, token, word):
            offered[token].append((word, learners))
    return offered


def reporters_guesses(
    sentence: Sentence, reports: Sequence[Report]
) -> dict[Report, list[tuple[int, str, str]]]:
    """The latest wrong guesses at what each reported: the token, its word, and the guess."""
    wrong = _wrong_guesses(sentence).filter(
        submission__hit__learner__in=[report.learner_id for report in reports]
    )
    rows = wrong.order_by("-pk").values_list("submission__hit__learner", "token", "normal")
    distinct = [row for row in dict.fromkeys(rows) if _may_be_offered(sentence, *row[1:])]
    return {
        report: [
            (token, sentence.bitext.foreign[token], word)
            for learner, token, word in distinct
            if learner == report.learner_id and report.token in (None, token)
        ][:_GUESSES_OFFERED]
        for report in reports
    }


def _wrong_guesses(sentence: Sentence) -> QuerySet[Guess]:
    return Guess.objects.filter(
        submission__hit__sentence=sentence, feedback__in=[Feedback.CLOSE, Feedback.WRONG]
    ).exclude(normal__in=[BLANK, COPY])


def _may_be_offered(sentence: Sentence, token: int, word: str) -> bool:
    # Until they are marked again, guesses at a new synonym still count as wrong.
    is_accepted = word in sentence.bitext.synonyms.get(token, ())
    return token in sentence.bitext.boxes and not is_accepted and not is_offensive(word)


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
