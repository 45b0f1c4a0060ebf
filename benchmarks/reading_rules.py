"""Has simulated learners read what the site mixes for them, and what fixed rules would."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from statistics import fmean
from typing import NamedTuple

import numpy as np
from django.db import transaction

from comprehension.engine.bitext import Bitext
from comprehension.engine.mixing import mixed
from comprehension.engine.simulation import SimulatedLearner
from comprehension.models import Guess, Sentence, Text
from comprehension.reading import pages
from language.lexicon import bare, frequency
from lms.models import Course, Learner

Players = Mapping[Learner, SimulatedLearner]
Ease = Callable[[str], float]


class Result(NamedTuple):
    # One for each learner.
    comprehension: np.ndarray
    foreign_share: np.ndarray


def adaptive(players: Players, texts: Sequence[Text], target: int) -> Result:
    """Through the site's own operations. What they store is rolled back."""

    def mix(learner: Learner, text: Text, number: int, page: list[Sentence]):
        text.target = target
        reading = pages.open_page(learner, text, number, page)
        pages.finish(reading)
        kept = [row[2] for row in reading.plan]
        return kept, lambda place, token: pages.reveal(reading, place, token)

    with transaction.atomic():
        result = _read(players, texts, mix)
        transaction.set_rollback(True)
    return result


def easiest_first(players: Players, texts: Sequence[Text], ease: Ease, share: float) -> Result:
    """Everyone gets the same words: the easiest `share` of each page."""

    def mix(learner: Learner, text: Text, number: int, page: list[Sentence]):
        phrases = [
            (fmean(ease(bare(s.bitext.foreign[t])) for t in p.boxes), place, n, len(p.boxes))
            for place, s in enumerate(page)
            for n, p in enumerate(s.bitext.phrases)
            if p.boxes
        ]
        room, kept = share * sum(size for *_, size in phrases), [[] for _ in page]
        for _, place, n, size in sorted(phrases, reverse=True):
            if room >= size / 2:
                room -= size
                kept[place].append(n)
        return kept, lambda place, token: None

    return _read(players, texts, mix)


def fixed_orders(course: Course) -> dict[str, Ease]:
    """The second is the hardest to beat: it knows what this very class has got right."""
    guesses = Guess.objects.filter(submission__hit__learner__course=course)
    made = [
        (bare(word), how == "correct") for word, how in guesses.values_list("foreign", "feedback")
    ]
    tried, right = Counter(word for word, _ in made), Counter(word for word, was in made if was)
    usual = right.total() / tried.total()
    return {
        "commonest first": lambda word: frequency(word, course.language),
        "the class's easiest first": lambda word: (right[word] + 2 * usual) / (tried[word] + 2),
    }


def _read(players: Players, texts: Sequence[Text], mix: Callable) -> Result:
    """A learner clicks on each word that they do not understand, and so is told it."""
    book = [
        (text, number, list(text.sentences.filter(pk__in=ids)))
        for text in texts
        for number, ids in enumerate(pages.pages_of(text), start=1)
    ]
    words = sum(len(sentence.bitext.boxes) for *_, page in book for sentence in page)
    counts = []
    for learner, player in players.items():
        before, missed, foreign = player.history, 0, 0
        player.history = deepcopy(before)
        for text, number, page in book:
            kept, click = mix(learner, text, number, page)
            for place, (sentence, phrases) in enumerate(zip(page, kept, strict=True)):
                foreign += sum(len(sentence.bitext.phrases[n].boxes) for n in phrases)
                for token in _misread(player, sentence.bitext, phrases):
                    missed += 1
                    click(place, token)
        player.history = before
        counts.append((1 - missed / words, foreign / words))
    return Result(*np.array(counts).T)


def _misread(player: SimulatedLearner, bitext: Bitext, kept: list[int]) -> list[int]:
    tokens = player.misread(mixed(bitext, kept), bitext.references())
    for token in tokens:
        for box in bitext.phrases[bitext.phrase_of[token]].boxes:
            player.history.record_click(
                player.clock, bare(bitext.foreign[box]), bitext.reference(box)
            )
    return tokens
