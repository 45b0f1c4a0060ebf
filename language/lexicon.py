"""Which English words exist, and how frequent words are in any language."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import islice

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from language.accents import normal_form

DICTIONARY_SIZE = 100_000
RAREST_FREQUENCY = 1e-7
_FUNCTION_WORDS = 100

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['-][\p{L}\p{M}\p{N}]+)*")
_ENGLISH_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
# Unicode does not take these apart into a plain letter and an accent.
_UNDIVIDED_LETTERS = str.maketrans(
    dict(zip("øłđðħıŋəɛɔ", "olddhineeo", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
_INFLECTIONS = [(ending, "") for ending in ("s", "'s", "ed", "ing", "ly")] + [
    (ending, "e") for ending in ("ed", "ing")
]
_OFFENSIVE = re.compile(
    r"\w*(?:fuck|shit|bitch|cunt|nigg|porn|whore|slut|asshole)\w*"
    r"|(?:ass|anal|bastard|boob|cock|cum|dick|fag|faggot|penis|puss|pussy|retard|tit|vagina)s?"
    r"|piss(?:ed)?|rap(?:ed?|ist)|sexy?"
)


def fold(text: str) -> str:
    """The form in which text is compared: lower case, with plain letters and apostrophes."""
    return normal_form("NFKC", text).lower().replace("’", "'")


def words_in(text: str) -> list[str]:
    """The folded words and numbers of a text, without its punctuation."""
    return _WORD.findall(fold(text))


def has_words(text: str) -> bool:
    return bool(_WORD.search(fold(text)))


@lru_cache(maxsize=50_000)
def distinct_words(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words_in(text)))


@lru_cache(maxsize=50_000)
def bare(token: str) -> str:
    """A token folded, without the punctuation that clings to it."""
    return " ".join(words_in(token)) or fold(token)


def in_english_letters(word: str) -> str:
    """The word as an English keyboard types it. Letters of other scripts are left out."""
    parts = unicodedata.normalize("NFKD", word.casefold()).translate(_UNDIVIDED_LETTERS)
    return "".join(part for part in parts if "a" <= part <= "z")


def looks_inflected(word: str) -> bool:
    """Is it a regular plural, verb form or adverb of an English word that is about as common?"""
    ranks = dictionary()
    limit = 4 * ranks.get(word, DICTIONARY_SIZE)
    return any(
        word.endswith(ending) and ranks.get(word.removesuffix(ending) + stem_end, limit) < limit
        for ending, stem_end in _INFLECTIONS
    )


@cache
def dictionary() -> dict[str, int]:
    """The most frequent English words, each with its rank from 0, in that order."""
    from wordfreq import iter_wordlist

    words = filter(_ENGLISH_WORD.fullmatch, iter_wordlist("en", "large"))
    return {word: rank for rank, word in enumerate(islice(words, DICTIONARY_SIZE))}


def is_function_word(word: str) -> bool:
    return dictionary().get(word, DICTIONARY_SIZE) < _FUNCTION_WORDS


def is_offensive(word: str) -> bool:
    """Word lists come from the web. These words are not to be suggested in a classroom."""
    return bool(_OFFENSIVE.fullmatch(word))


@lru_cache(maxsize=10_000)
def nearest_word(text: str, max_edits: int) -> str | None:
    """The dictionary word closest in Levenshtein distance; of equals, the first alphabetically."""
    match = process.extractOne(
        text, _alphabetical(), scorer=Levenshtein.distance, score_cutoff=max_edits
    )
    return match[0] if match else None


def frequency(word: str, language: str) -> float:
    """The word's share of running text. In a language with no word list, all words are as rare."""
    return _frequencies(language).get(bare(word).casefold(), RAREST_FREQUENCY)


@cache
def _alphabetical() -> list[str]:
    return sorted(dictionary())


@cache
def _frequencies(language: str) -> dict[str, float]:
    from wordfreq import available_languages, get_frequency_dict

    base = language.split("-")[0].lower()
    return get_frequency_dict(base, "small") if base in available_languages("small") else {}
