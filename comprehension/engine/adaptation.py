"""Chooses what stays foreign for one learner: the paper's future work (section 6).

Comprehension is the share of a passage's words that are understood. One in English always is.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from comprehension.engine.history import Memory, freshness

# A word that is due counts as this many others.
_DUE_WORTH = 1.25
_STILL_MISSED = 2 / 3
_FADED = freshness(24 * 3600)
# Clicks count against the model as if this many had already borne it out.
_PRIOR_MISSES = 10

Key = TypeVar("Key", bound=Hashable)


class Word(NamedTuple):
    chance: float  # Of being understood.
    is_due: bool = False


def is_due(memory: Memory) -> bool:
    """About to be learned: told, but never yet guessed. Or forgotten: not met for a day."""
    last_met = max((trace.freshness for trace in memory.learned), default=None)
    return last_met is not None and (not memory.rewarded or last_met <= _FADED)


def met_again(word: Word) -> Word:
    """Earlier on the same page it was understood, or else it could be clicked."""
    return word._replace(chance=1 - (1 - word.chance) * _STILL_MISSED)


def expected_misses(words: Sequence[Word]) -> float:
    return sum(1 - word.chance for word in words)


def caution(clicks: int, expected: float) -> float:
    """How many times as often as predicted the learner misses a word.

    Never below 1: someone who does not click may be lost, and must not get ever harder texts.
    """
    return max(1, (clicks + _PRIOR_MISSES) / (expected + _PRIOR_MISSES))


def choose_foreign(
    phrases: Mapping[Key, Sequence[Word]], target: float, caution: float = 1
) -> set[Key]:
    """A knapsack, filled greedily: the most worth within the misses that the target allows."""
    allowed = (1 - target) * sum(map(len, phrases.values())) / caution
    kept = set()
    for key in sorted(phrases, key=lambda key: _price(phrases[key])):
        if (misses := expected_misses(phrases[key])) <= allowed:
            allowed -= misses
            kept.add(key)
    return kept


def choose_sentence(sentences: Sequence[tuple[Sequence[Word], float]]) -> int:
    """Each has its target. The worthiest that meets it, or else the one at the best price."""

    def merit(number: int) -> tuple[bool, float]:
        words, target = sentences[number]
        if expected_misses(words) <= (1 - target) * len(words):
            return True, _worth(words)
        return False, -_price(words)

    return max(range(len(sentences)), key=merit)


def _worth(words: Sequence[Word]) -> float:
    return sum(_DUE_WORTH if word.is_due else 1 for word in words)


def _price(words: Sequence[Word]) -> float:
    return expected_misses(words) / _worth(words)
