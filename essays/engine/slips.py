"""Three kinds of error that a list of lower-case word pairs does not show by itself."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from essays.engine.analysis import Analysis
from essays.engine.error_rate import bigram_total_and_rarest, checkable_words, rate
from language.bigrams import bigram_counts, word_counts

_TIMES_COMMONER = 10
_MISPLACED_SPACE = re.compile(r" [,.;:!?]|[a-z][,.;:!?][A-Za-z]{2}")


class SlipRates(NamedTuple):
    inflection: float  # Word pairs that another ending would make far commoner: *he go*.
    capitals: float  # A small *i* or a small first letter, for each sentence.
    spacing: float  # A space before punctuation or none after it, for each sentence.


def slip_rates(analysis: Analysis) -> SlipRates:
    sentences = len(analysis.sentences)
    small_starts = sum(analysis.tokens[start][0].islower() for start, _ in analysis.sentences)
    return SlipRates(
        inflection=_inflection_rate(analysis),
        capitals=rate(small_starts + analysis.tokens.count("i"), sentences),
        spacing=rate(len(_MISPLACED_SPACE.findall(analysis.text)), sentences),
    )


def _inflection_rate(analysis: Analysis) -> float:
    known = word_counts()
    words = checkable_words(analysis)
    forms = map(_other_forms, words, analysis.lemmas, analysis.tags)
    slips = [
        _has_commoner_form(first, firsts, second, seconds)
        for (first, firsts), (second, seconds) in pairwise(zip(words, forms, strict=True))
        if first in known and second in known
    ]
    return rate(sum(slips), len(slips))


@lru_cache(maxsize=50_000)
def _has_commoner_form(
    first: str, firsts: frozenset[str], second: str, seconds: frozenset[str]
) -> bool:
    bigrams = bigram_counts()
    _, rarest = bigram_total_and_rarest()
    bar = _TIMES_COMMONER * bigrams.get((first, second), rarest / 2)
    rivals = [(form, second) for form in firsts] + [(first, form) for form in seconds]
    return any(bigrams.get(rival, 0) > bar for rival in rivals)


@lru_cache(maxsize=50_000)
def _other_forms(word: str, lemma: str, tag: str) -> frozenset[str]:
    """The regular inflections of a noun or verb that are real words."""
    if not tag.startswith(("NN", "VB")):
        return frozenset()
    stem = lemma.removesuffix("e")
    forms = {lemma, f"{lemma}s", f"{lemma}es", f"{lemma[:-1]}ies", f"{stem}ed", f"{stem}ing"}
    return frozenset(form for form in forms if form != word and form in word_counts())
