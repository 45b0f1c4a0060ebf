"""The CRF's features (section 4.1)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from comprehension.engine.likeness import Likeness
from comprehension.engine.puzzle import Slot
from comprehension.engine.vocabulary import COPY_ID, Vocabulary
from language.pronunciation import pronounce


@dataclass(frozen=True)
class WordFeature:
    """Scores each candidate against the foreign word: part of the factor ψ^ef."""

    name: str
    group: str
    # An array of slots by candidates.
    values: Callable[[Vocabulary, Sequence[Slot]], np.ndarray]


@dataclass(frozen=True)
class PairFeature:
    """Scores the English meanings of two words of a sentence: part of the factor ψ^ee."""

    name: str
    group: str
    # The table `[x, y]` for x at position i and y at position j, by the side that j is on.
    tables: Callable[[Vocabulary], dict[int, sparse.csr_array]]


Feature = WordFeature | PairFeature

BEFORE, APART, AFTER = -1, 0, 1


def side(offset: np.ndarray) -> np.ndarray:
    """Where a word at `offset` positions from another lies: directly BEFORE, AFTER, or APART."""
    return np.where(np.abs(offset) == 1, offset, APART)


def orthographic(vocabulary: Vocabulary, slots: Sequence[Slot]) -> np.ndarray:
    return _likeness([slot.foreign for slot in slots], vocabulary.spellings)


def pronunciation(vocabulary: Vocabulary, slots: Sequence[Slot]) -> np.ndarray:
    return _likeness([pronounce(slot.foreign, slot.ipa) for slot in slots], vocabulary.sounds)


def positive_history(vocabulary: Vocabulary, slots: Sequence[Slot]) -> np.ndarray:
    return _indicator(vocabulary, [slot.rewarded for slot in slots], 1)


def negative_history(vocabulary: Vocabulary, slots: Sequence[Slot]) -> np.ndarray:
    return _indicator(vocabulary, [slot.rejected for slot in slots], -1)


def _likeness(foreign: Sequence[str], candidates: Likeness) -> np.ndarray:
    likeness = candidates.to(foreign)
    likeness[:, COPY_ID] = 1
    likeness[[not string for string in foreign]] = 0  # A word with no known sound is like nothing.
    return likeness


def _indicator(vocabulary: Vocabulary, words: Sequence[Iterable[str]], value: int) -> np.ndarray:
    table = np.zeros((len(words), len(vocabulary)), dtype=np.float32)
    for row, marked in enumerate(words):
        for word in marked:
            if word in vocabulary.ids:
                table[row, vocabulary.ids[word]] = value
    return table


FEATURES: list[Feature] = [
    WordFeature("orthographic", "cognate", orthographic),
    WordFeature("pronunciation", "cognate", pronunciation),
    WordFeature("positive_history", "history", positive_history),
    WordFeature("negative_history", "history", negative_history),
    PairFeature("pmi", "context", lambda v: {APART: v.pmi.same_sentence}),
    PairFeature("pmi1", "context", lambda v: {AFTER: v.pmi.adjacent, BEFORE: v.adjacent_reversed}),
]


def features_in(groups: Iterable[str]) -> list[Feature]:
    return [feature for feature in FEATURES if feature.group in set(groups)]
