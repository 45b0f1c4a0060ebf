"""What a word is without its context: grammar, English, foreign or no word at all."""

import math
from enum import IntEnum
from functools import cache
from itertools import islice

import regex

from language.bigrams import word_counts
from language.lexicon import dictionary


class Kind(IntEnum):
    GRAMMAR = 0  # What sentences have and lists lack.
    COMMON = 1
    RARE = 2
    UNKNOWN = 3  # Mostly misspellings and names.
    FOREIGN = 4
    NOISE = 5  # Numbers, symbols, and letters in an order that English does not have.


_GRAMMAR_TEXT = """
    a an the this that these those some any no every each all another such much many more most
    i me my you your yours he him his she her it its we us our they them their there myself
    who whom whose which what when where why how and or but because if so than as while not very too
    of to in on at for with from by about into over after before up out without between through
    am is are was were be been being have has had do does did can cannot could will would shall
    should may might must im ive id ill youre hes shes theyre thats theres isnt arent wasnt werent
    dont doesnt didnt cant couldnt wont wouldnt shouldnt havent hasnt dear
"""
GRAMMAR_WORDS = frozenset(_GRAMMAR_TEXT.split())

_COMMON_RANKS = 8_000
_TRUSTED_RANKS = 30_000  # Further down, the list has stray letters and other languages' words.
_WORDS_PER_LANGUAGE = 5_000
# Other scripts need no list.
_LATIN_SCRIPT = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.VERSION1)
_ODD_TRIGRAM_SHARE = 0.3
_LONGEST_WORD = 30
_STUTTER = regex.compile(r"(.{2,4})\1{4}")

# Evidence against English, in powers of ten. It is bounded so that no one word decides.
_MOST_EVIDENCE = 2.0
_ENGLISH_EVIDENCE = -1.5
_GRAMMAR_EVIDENCE = -0.5
_UNKNOWN_EVIDENCE = 0.6
_NOISE_EVIDENCE = 1.5
# The best of 26 languages beats English on many short English words by chance.
_CHANCE_EVIDENCE = 0.5
_MISSPELLING_FREQUENCY = 2e-6


def classify(word: str) -> tuple[Kind, float]:
    """A lower-case word's kind, and the evidence that it gives against the text being English."""
    if _OTHER_SCRIPT.search(word):
        return Kind.FOREIGN, _MOST_EVIDENCE
    plain = word.replace("'", "")
    if len(word) > _LONGEST_WORD or _STUTTER.search(word) or not any(map(str.isalpha, word)):
        return Kind.NOISE, _NOISE_EVIDENCE
    # Hyphens join English words. An apostrophe may follow a French or Italian article.
    part = word if word in dictionary() else max(regex.split("['-]", word), key=len)
    rank = dictionary().get(part)
    if part in _foreign_frequencies():
        evidence = _odds_against_english(part, rank)
    elif rank is not None:
        is_trusted = rank < _TRUSTED_RANKS or part in word_counts()
        evidence = _ENGLISH_EVIDENCE if is_trusted and len(part) > 2 else 0.0
    elif not part.isascii():
        evidence = _MOST_EVIDENCE
    elif part in word_counts():
        return Kind.RARE, _ENGLISH_EVIDENCE
    elif _is_unpronounceable(part):
        return Kind.NOISE, _NOISE_EVIDENCE
    else:
        return Kind.UNKNOWN, _UNKNOWN_EVIDENCE
    if plain in GRAMMAR_WORDS:
        return Kind.GRAMMAR, min(evidence, _GRAMMAR_EVIDENCE)
    if evidence > _UNKNOWN_EVIDENCE:
        return Kind.FOREIGN, evidence
    if rank is not None and rank < _COMMON_RANKS:
        return Kind.COMMON, evidence
    return Kind.RARE if part in word_counts() else Kind.UNKNOWN, evidence


def _odds_against_english(word: str, rank: int | None) -> float:
    # By Zipf's law. In a learner's English, anything may turn up as a misspelling.
    english = max(0.0 if rank is None else 0.1 / (rank + 2), _MISSPELLING_FREQUENCY)
    odds = math.log10(_foreign_frequencies()[word] / english) - _CHANCE_EVIDENCE
    return min(max(odds, _ENGLISH_EVIDENCE), _MOST_EVIDENCE)


def _is_unpronounceable(word: str) -> bool:
    trigrams = _trigrams(word)
    return len(trigrams - _english_trigrams()) >= _ODD_TRIGRAM_SHARE * len(trigrams)


def _trigrams(word: str) -> set[str]:
    return {f" {word} "[start : start + 3] for start in range(len(word))}


@cache
def _english_trigrams() -> frozenset[str]:
    return frozenset().union(*map(_trigrams, islice(word_counts(), _TRUSTED_RANKS)))


@cache
def _foreign_frequencies() -> dict[str, float]:
    """The commonest words of other languages, each with its highest frequency in any of them."""
    from wordfreq import available_languages, cB_to_freq, read_cBpack

    paths = available_languages("small")
    highest: dict[str, float] = {}
    for language in _LATIN_SCRIPT.split():
        # wordfreq's other readers would keep every list in memory, whole.
        bands = enumerate(read_cBpack(paths[language]))
        words = ((word, cB_to_freq(-band)) for band, some in bands for word in some)
        for word, frequency in islice(words, _WORDS_PER_LANGUAGE):
            highest[word] = max(frequency, highest.get(word, 0.0))
    return highest
