"""The words that most of a class still miss, and what they take them for.

Each learner counts once for a word, by their latest first try, so a word leaves as it is learned.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from rapidfuzz.distance import Levenshtein

from comprehension.engine.normalisation import BLANK, COPY
from comprehension.models.insights import WordTally
from language.lexicon import in_english_letters
from lms.cohorts import Cohort

FEWEST_LEARNERS = 3
# A word's share is pulled towards the class's, as if this many more learners had tried it.
_PRIOR_LEARNERS = 4
_FEWEST_TO_SHARE, _LEAST_SHARE_OF_CLASS = 2, 0.05
_MISTAKES_SHOWN = 3
_LOOKS_ALIKE_ABOVE = 0.5


class Difficulty(NamedTuple):
    word: str
    learners: int
    right: int

    @property
    def share(self) -> float:
        return self.right / self.learners


class Mistake(NamedTuple):
    guess: str
    learners: int
    is_false_friend: bool


class HardWord(NamedTuple):
    difficulty: Difficulty
    mistakes: list[Mistake]
    # As in the sentence where it was most often missed.
    sentence: int
    foreign: str
    reference: str


def hardest_first(cohort: Cohort) -> list[Difficulty]:
    right = Count("learner", filter=Q(was_right=True))
    rows = _tallies(cohort).values_list("word").annotate(met=Count("*"), got=right)
    words = list(map(Difficulty._make, rows))
    usual = sum(word.right for word in words) / max(sum(word.learners for word in words), 1)

    def shrunk(word: Difficulty) -> tuple[float, int, str]:
        share = (word.right + _PRIOR_LEARNERS * usual) / (word.learners + _PRIOR_LEARNERS)
        return share, -word.learners, word.word

    tried = (word for word in words if word.learners >= FEWEST_LEARNERS)
    return sorted((w for w in tried if w.learners - w.right >= _FEWEST_TO_SHARE), key=shrunk)


def explained(cohort: Cohort, words: Sequence[Difficulty]) -> list[HardWord]:
    misses = _tallies(cohort).filter(word__in=[each.word for each in words], was_right=False)
    rows = misses.values_list("word", "guess", "sentence", "foreign", "reference")
    guesses: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, Counter[Any]] = defaultdict(Counter)
    for word, guess, *place in rows.order_by("pk"):
        guesses[word][guess] += 1
        places[word][tuple(place)] += 1
    return [
        HardWord(each, _shared(each, guesses[each.word]), *places[each.word].most_common(1)[0][0])
        for each in words
        if each.word in places  # Its guesses may have been rescored since it was ranked.
    ]


def _tallies(cohort: Cohort) -> QuerySet[WordTally]:
    return WordTally.objects.filter(cohort.includes(), course=cohort.course)


def _shared(difficulty: Difficulty, guesses: Counter[str]) -> list[Mistake]:
    fewest = max(_FEWEST_TO_SHARE, _LEAST_SHARE_OF_CLASS * difficulty.learners)
    mistakes = [
        Mistake(difficulty.word, count, False)
        if guess == COPY
        else Mistake(guess, count, _looks_alike(difficulty.word, guess))
        for guess, count in guesses.most_common()
        if count >= fewest and guess != BLANK
    ]
    return mistakes[:_MISTAKES_SHOWN]


def _looks_alike(word: str, guess: str) -> bool:
    return Levenshtein.normalized_similarity(in_english_letters(word), guess) > _LOOKS_ALIKE_ABOVE
