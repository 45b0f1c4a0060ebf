"""Compares people's names, whatever their case, accents and order."""

import re
import unicodedata
from functools import lru_cache
from itertools import combinations

# Accents go, as do those strokes that Unicode does not part from their letters.
_PLAIN = str.maketrans("øłđðı", "olddi") | dict.fromkeys(range(0x300, 0x370))
_BETWEEN_WORDS = re.compile(r"[\s,.;_()\"-]+")
_MOST_WORDS = 12


def plain(text: str) -> str:
    return unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN)


@lru_cache(maxsize=20_000)
def words_of(name: str) -> tuple[str, ...]:
    words = (re.sub(r"['’`]", "", word) for word in _BETWEEN_WORDS.split(plain(name)))
    return tuple(filter(None, words))[:_MOST_WORDS]


def word_set(name: str) -> frozenset[str]:
    return frozenset(words_of(name))


def shortenings(name: str) -> list[frozenset[str]]:
    """The word sets that its bearer might type instead, such as Ana López for Ana María López."""
    words = list(dict.fromkeys(words_of(name)))
    sizes = range(min(len(words) - 1, 3), 0, -1)
    return [frozenset(some) for size in sizes for some in combinations(words, size)]


@lru_cache(maxsize=20_000)
def spellings(name: str) -> frozenset[str]:
    """Its words run together, from each in turn. Canvas writes Ana López as lópezana."""
    words = words_of(name)
    return frozenset("".join(words[start:] + words[:start]) for start in range(len(words)))


def agree(one: str, other: str) -> bool:
    """One may have more words, such as a middle name. A missing name contradicts none."""
    ones, others = word_set(one), word_set(other)
    return ones <= others or others <= ones or bool(spellings(one) & spellings(other))


def in_spoken_order(name: str) -> str:
    """“López, Ana” as “Ana López”, and “King, Leo, Jr.” as “Leo King Jr.”."""
    last, *others = name.split(",")
    if others and words_of(others[0]) in (("jr",), ("sr",), ("ii",), ("iii",)):
        return " ".join(name.split())
    return " ".join(" ".join([*others[:1], last, *others[1:]]).split())
