"""Links the words of a sentence to those of its translation.

Each side is read as a hidden Markov model (Vogel, Ney and Tillmann, 1996) whose states are the
other side's words. An encoder gives the emissions, so nothing is trained.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from comprehension.engine.bitext import Link
from language.lexicon import words_in
from language.word_encoder import Encoded, WordEncoder

VERSION = 1  # Raise it when the same words would get other links: it names cached ones.
_PAIRS_AT_ONCE = 400

_TEMPERATURE = 0.06
# A word is better left alone than linked at a lower cosine than this. A good match has the other.
_NO_MATCH, _GOOD_MATCH = 0.25, 0.7
# The weight of a jump of any length, beside 1 for a step to the next word.
_FAR_JUMP = 0.06
_LEAST_CHANCE = 0.45
_LEAST_LIKENESS = 0.4

Pair = tuple[Sequence[str], Sequence[str]]


class Linked(NamedTuple):
    links: list[Link]
    likeness: float  # The mean cosine of each word with its best match.

    @property
    def is_doubtful(self) -> bool:
        """The two sides seem to say different things."""
        return self.likeness < _LEAST_LIKENESS


def link_pairs(pairs: Sequence[Pair], encoder: WordEncoder | None = None) -> Iterator[Linked]:
    """In order. Both sides of each pair have at least one token."""
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        encoder = encoder or WordEncoder()
        some = pairs[start : start + _PAIRS_AT_ONCE]
        sides = encoder.encode([side for pair in some for side in pair])
        for (foreign, english), left, right in zip(some, sides[::2], sides[1::2], strict=True):
            yield _link(_Side.of(foreign, left), _Side.of(english, right))


class _Side(NamedTuple):
    pieces: np.ndarray
    membership: np.ndarray  # A row for each token, with 1 for each of its pieces.
    is_word: np.ndarray

    @classmethod
    def of(cls, tokens: Sequence[str], encoded: Encoded) -> "_Side":
        membership = np.arange(len(tokens))[:, None] == encoded.word_of_piece
        is_word = np.array([bool(words_in(token)) for token in tokens])
        return cls(encoded.states, membership.astype(np.float32), is_word)


def _link(foreign: _Side, english: _Side) -> Linked:
    """Four opinions are averaged: each way round, by whole words and by their pieces."""
    if not (len(foreign.pieces) and len(english.pieces)):
        return Linked([], 0)
    left, right = foreign.membership, english.membership
    alike = foreign.is_word[:, None] == english.is_word  # A word never means a comma.
    words = np.where(alike, _cosines(left @ foreign.pieces, right @ english.pieces), -1)
    pieces = np.where(left.T @ alike @ right, _cosines(foreign.pieces, english.pieces), -1)
    opinions = [
        _posteriors(words),
        _posteriors(words.T).T,
        _by_words(_posteriors(pieces), left, right),
        _by_words(_posteriors(pieces.T), right, left).T,
    ]
    links = np.argwhere(np.mean(opinions, axis=0) > _LEAST_CHANCE).tolist()
    best = np.concatenate([words.max(axis=1)[foreign.is_word], words.max(axis=0)[english.is_word]])
    return Linked([(i, j) for i, j in links], float(best.mean()) if best.size else 1)


def _cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    lengths = np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
    return (left @ right.T / np.maximum(lengths, 1e-9)).astype(float)


def _by_words(chances: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Any piece speaks for its word, so that each part of a compound can find its own match."""
    sources = chances @ columns.T
    return np.array([sources[own > 0].max(axis=0, initial=0) for own in rows])


def _posteriors(cosines: np.ndarray) -> np.ndarray:
    """The chance that each row's word comes from each column's, by forward-backward."""
    emissions = np.exp((cosines - _GOOD_MATCH) / _TEMPERATURE)
    # A word that another one matches well is less free for this one.
    emissions /= np.sqrt(np.maximum(emissions.sum(axis=0), 1e-3))
    # A word that comes from nothing leaves the state as it was.
    unlinked = np.exp((_NO_MATCH - _GOOD_MATCH) / _TEMPERATURE)
    start, moves, end = _jumps(cosines.shape[1])

    arrived, before = np.empty_like(emissions), np.empty_like(emissions)
    state, reached = start, start
    for row, emission in enumerate(emissions):
        arrived[row], before[row] = reached * emission, state
        state = arrived[row] + unlinked * state
        state /= state.sum()
        reached = state @ moves

    chances, rest = np.empty_like(emissions), end
    for row in reversed(range(len(emissions))):
        chances[row] = arrived[row] * rest / ((arrived[row] + unlinked * before[row]) @ rest)
        rest = moves @ (emissions[row] * rest) + unlinked * rest
        rest /= rest.sum()
    return chances


def _jumps(length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The chances of starting at each word, of moving between each two, and of ending there."""
    distances = np.arange(length + 1) - np.arange(-1, length)[:, None]
    weights = np.exp(-np.abs(distances - 1)) + _FAR_JUMP
    weights /= weights.sum(axis=1, keepdims=True)
    return weights[0, :-1], weights[1:, :-1], weights[1:, -1]
