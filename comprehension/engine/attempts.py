"""What a learner meant by what they typed. However many words it has, a guess is one try."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from comprehension.engine.bitext import Bitext
from comprehension.engine.normalisation import BLANK, normalise
from language.bigrams import bigram_counts
from language.lexicon import fold, in_english_letters, words_in
from language.spelling import american, is_slip, is_word, words_one_slip_from
from language.vectors import best_similarity

CLOSE_SIMILARITY = 0.4
# Words this alike are alternatives ("black white"), even if they are often seen together.
_ALTERNATIVES_SIMILARITY = 0.7

# Classes of word: Verb's helper, Subject or object, Preposition, Determiner, and X for what joins
# or negates. Any other Word has a meaning of its own. A phrase's main word has the earliest class.
_CLASSES = "WXVSPD"
_CLASS_OF = {
    word: letter
    for letter, words in {
        "X": "and or but nor not no",
        "V": "am is are was were be been has have had do does did will would",
        "S": "i you he she it we they me him us them there i'm he's she's it's we're they're",
        "P": "to of in on at for with by from up down out off",
        "D": "a an the my your his her its our their very",
    }.items()
    for word in words.split()
}
# "he is sitting down", "to the station", "I am", "have to", "do not", "to be".
_PHRASE = re.compile("S?V?P?D?W{1,2}P?|SV|V[PX]|P[VSD]|.")
_SEPARATOR = re.compile(r"\w[\s'-]*(?:[^\w\s'-]|\s-)\W*\w")


class Kind(StrEnum):
    RIGHT = "right"
    LIST = "list"
    PART = "part"  # Only the small words of the answer: "the" for "the house".
    OTHER = "other"


class Attempt(NamedTuple):
    kind: Kind
    words: tuple[str, ...]  # With typos mended.
    normal: str
    had_typo: bool = False
    similarity: float = 0


def attempt_at(bitext: Bitext, token: int, typed: str) -> Attempt:
    answers = (bitext.reference(token), *bitext.synonyms.get(token, ()))
    return interpret(typed, bitext.foreign[token], answers)


@lru_cache(maxsize=20_000)
def interpret(typed: str, foreign: str, answers: tuple[str, ...]) -> Attempt:
    """`answers` has the reference first, and then whatever else the teacher accepts."""
    as_typed = words_in(typed)
    if not as_typed:
        return Attempt(Kind.OTHER, (), BLANK)
    accepted = [words for words in map(words_in, answers) if words]
    words = tuple(
        _mended(word, foreign, accepted, is_last=place == len(as_typed))
        for place, word in enumerate(as_typed, 1)
    )
    had_typo, is_divided = list(words) != as_typed, bool(_SEPARATOR.search(fold(typed)))
    main = None if is_divided else _main_word(words)

    if any(_says(words, main, answer) for answer in accepted):
        # The model counts a guess as right when its normal form is a word of the reference.
        keys, said = key_words(accepted[0]), set(map(_form, words))
        normal = max(keys, key=lambda key: (_form(key) in said, len(key)))
        return Attempt(Kind.RIGHT, words, normal, had_typo)
    if main is None:
        return Attempt(Kind.LIST, words, BLANK)
    normal = normalise(main, foreign, "")
    if any(main in answer for answer in accepted):
        return Attempt(Kind.PART, words, normal, had_typo)
    return Attempt(Kind.OTHER, words, normal, had_typo, _similarity(main, accepted))


def warm_up() -> None:
    """Load the word lists that a first phrase or typo would wait for."""
    interpret("big dgo", "", ("cat",))
    bigram_counts()


def _says(words: Sequence[str], main: str | None, answer: list[str]) -> bool:
    """Is it the answer, or the part that matters, with nothing but its own grammar around it?"""
    keys = set(map(_form, key_words(answer)))
    if (main and _form(main) in keys) or "".join(map(_form, words)) == "".join(map(_form, answer)):
        return True
    has_lead = len(words) > 2 and _class(words[0]) in "SPD"
    said = Counter(map(_form, words[has_lead:]))
    return said <= Counter(map(_form, answer)) and not keys.isdisjoint(said)


def _main_word(words: Sequence[str]) -> str | None:
    """The word that a phrase is about. A list has none."""
    shape = "".join(map(_class, words))
    if not _PHRASE.fullmatch(shape):
        return None
    if (start := shape.find("WW")) >= 0:
        first, second = words[start : start + 2]
        are_alternatives = best_similarity([first], [second]) > _ALTERNATIVES_SIMILARITY
        if are_alternatives or (first, second) not in bigram_counts():
            return None
    return key_words(words)[-1]


def _mended(word: str, foreign: str, accepted: list[list[str]], is_last: bool) -> str:
    """The word that a non-word is one slip from. Of several, the one that suits the learner."""
    wanted = [right for answer in accepted for right in answer]
    if _form(word) in map(_form, wanted):
        return word
    if accented := [right for right in wanted if in_english_letters(right) == word]:
        return accented[0]
    if is_word(word) or _is_copy(word, foreign):
        return word
    near = words_one_slip_from(word)
    for right in wanted:
        if is_slip(word, right) or american(right) in map(american, near):
            return right
    if close := [n for n in near if is_last and _similarity(n, accepted) >= CLOSE_SIMILARITY]:
        return max(close, key=lambda other: _similarity(other, accepted))
    return near[0] if near else word


def _is_copy(word: str, foreign: str) -> bool:
    return in_english_letters(word) in map(in_english_letters, words_in(foreign))


def _similarity(word: str, accepted: list[list[str]]) -> float:
    return best_similarity([word], [key for answer in accepted for key in key_words(answer)])


def key_words(words: Sequence[str]) -> list[str]:
    """The words that carry the meaning: "house" of "the house", but "in" of "in the"."""
    foremost = min(map(_class, words), key=_CLASSES.index)
    return [word for word in words if _class(word) == foremost]


def _class(word: str) -> str:
    return _CLASS_OF.get(word, "W")


def _form(word: str) -> str:
    """What every right spelling of a word shares. Hyphens and apostrophes are optional."""
    return american(word).replace("-", "").replace("'", "")
