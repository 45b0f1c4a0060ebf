"""The counted features: word n-grams, PoS n-grams and parse rules.

A term is known by a 32-bit hash, so that counting is array work and a model stays small.
"""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis

FUNCTION_LEMMAS = frozenset({"be", "have", "do", "not"})

_BOUNDARY = "<sentence boundary>"
_OPEN_CLASSES = ("NN", "VB", "JJ", "RB", "CD", "FW", "UH")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Bag(NamedTuple):
    keys: np.ndarray  # Distinct and ascending.
    counts: np.ndarray


def word_ngrams(analysis: Analysis) -> Bag:
    """Lower-case 1- and 2-grams."""
    return _ngrams([token.lower() for token in analysis.tokens], analysis, (1, 2))


def pos_ngrams(analysis: Analysis) -> Bag:
    """1- to 3-grams of part-of-speech tags."""
    return _ngrams(analysis.tags, analysis, (1, 2, 3))


def fine_pos_ngrams(analysis: Analysis) -> Bag:
    """1- to 3-grams in which a function word is its own tag: `a NNS` shows what `DT NNS` hides."""
    symbols = (
        tag if tag.startswith(_OPEN_CLASSES) and lemma not in FUNCTION_LEMMAS else token.lower()
        for token, lemma, tag in zip(analysis.tokens, analysis.lemmas, analysis.tags, strict=True)
    )
    return _ngrams(symbols, analysis, (1, 2, 3))


def parse_rules(analysis: Analysis) -> Bag:
    """Each head with its dependants in order (`VBD → nsubj * dobj`), and each arc alone."""
    tags, labels = analysis.tags, analysis.labels
    expansions: dict[int, list[str]] = {head: [] for head in analysis.heads}
    rules = []
    for index, head in enumerate(analysis.heads):
        if index in expansions:
            expansions[index].append("*")
        if index != head:
            expansions[head].append(labels[index])
            side = "before" if index < head else "after"
            rules.append(f"{tags[index]} {labels[index]} {side} {tags[head]}")
    rules += [f"{tags[head]} → {' '.join(parts)}" for head, parts in expansions.items()]
    return _bag(keys_of(rules))


def keys_of(terms: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(_key, terms), dtype=np.uint32)


def positions_in(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Where each key is in the ascending array `known`, or -1."""
    if len(known) == 0:
        return np.full(len(keys), -1)
    positions = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[positions] == keys, positions, -1)


def rows_in(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """As `positions_in`, for a table whose extra last row stands for every unknown key."""
    return positions_in(known, keys) % (len(known) + 1)


def commonest(keys: np.ndarray, *, at_least: int, limit: int) -> Bag:
    """Up to `limit` of the keys that occur `at_least` times, the most frequent preferred."""
    distinct, counts = np.unique(keys, return_counts=True)
    kept = np.flatnonzero(counts >= at_least)
    if len(kept) > limit:
        kept = np.sort(kept[np.argsort(-counts[kept], kind="stable")[:limit]])
    return Bag(distinct[kept], counts[kept])


def _ngrams(symbols: Iterable[str], analysis: Analysis, lengths: Iterable[int]) -> Bag:
    """Every n-gram, given one symbol a token. Sentence boundaries count as symbols."""
    if not analysis.tokens:
        return _bag(keys_of([]))
    edges = [0, *(end for _, end in analysis.sentences)]
    stream = np.insert(keys_of(symbols), edges, _key(_BOUNDARY)).astype(np.uint64)
    found = []
    for length in lengths:
        count = max(len(stream) - length + 1, 0)
        mixed = np.zeros(count, dtype=np.uint64)
        for place in range(length):
            mixed = (mixed + stream[place : place + count]) * _MIXER
        found.append((mixed >> np.uint64(32)).astype(np.uint32))
    return _bag(np.concatenate(found))


def _bag(keys: np.ndarray) -> Bag:
    return Bag(*np.unique(keys, return_counts=True))


@lru_cache(maxsize=100_000)
def _key(term: str) -> int:
    # Python's own hash differs between processes.
    return int.from_bytes(blake2b(term.encode(), digest_size=4).digest(), "little")
