"""Coherence by Incremental Semantic Analysis (Baroni et al. 2007), a word space built in a pass."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.groups import State
from essays.engine.terms import FUNCTION_LEMMAS, commonest, keys_of, positions_in
from language.threads import one_thread

DIMENSIONS = 1800
SIGNATURE_ENTRIES = 8
WINDOW = 3
IMPACT = 0.003
DECAY = 50.0
# A model stores a byte for each two words, which is all that scoring needs of the space.
MAX_WORDS = 1500
_FULL_SIMILARITY = 255

_CONTENT_TAGS = ("NN", "VB", "JJ", "RB")


class ContentWords(NamedTuple):
    keys: np.ndarray  # Of lemmas, in reading order.
    edges: np.ndarray  # Sentence i is keys[edges[i]:edges[i + 1]].


def content_words(analysis: Analysis) -> ContentWords:
    """Nouns, verbs, adjectives and adverbs. Any two sentences would share a function word."""
    kept = [
        index
        for index, (lemma, tag) in enumerate(zip(analysis.lemmas, analysis.tags, strict=True))
        if tag.startswith(_CONTENT_TAGS) and lemma not in FUNCTION_LEMMAS
    ]
    edges = np.searchsorted(kept, [0, *(end for _, end in analysis.sentences)])
    return ContentWords(keys_of(analysis.lemmas[index] for index in kept), edges)


def learn_space(essays: Sequence[ContentWords]) -> State:
    """The commonest words of the essays, and the cosines between their history vectors."""
    from essays.engine.slides.isa_kernels import history_vectors

    keys = np.concatenate([essay.keys for essay in essays])
    lengths = np.concatenate([np.diff(essay.edges) for essay in essays])
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    words = commonest(keys, at_least=2, limit=MAX_WORDS).keys
    rows = positions_in(words, keys)
    known = rows >= 0
    histories = history_vectors(
        rows[known], sentences[known], _signatures(len(words)), WINDOW, IMPACT, DECAY
    )
    histories /= np.linalg.norm(histories, axis=1, keepdims=True).clip(min=1e-20)
    with one_thread():
        cosines = (histories @ histories.T).clip(0, 1)
    return {"words": words, "similarities": np.rint(cosines * _FULL_SIMILARITY).astype(np.uint8)}


def transitions(space: State, essay: ContentWords) -> np.ndarray:
    """max_{k,j} sim(s_i^k, s_{i+1}^j) for each sentence i but the last, from 0 to 1."""
    from essays.engine.slides.isa_kernels import best_links

    rows = positions_in(space["words"], essay.keys)
    links = best_links(essay.keys, rows, essay.edges, space["similarities"], _FULL_SIMILARITY)
    return links / _FULL_SIMILARITY


def coherence(space: State, essays: Sequence[ContentWords]) -> np.ndarray:
    """The slides' equation 3: the mean of the transitions, or 0 for a text that has none."""
    found = (transitions(space, essay) for essay in essays)
    return np.array([[links.sum() / max(len(links), 1)] for links in found])


def _signatures(count: int) -> np.ndarray:
    """Fixed sparse ternary vectors."""
    signatures = np.zeros((count, DIMENSIONS), dtype=np.float32)
    places = np.random.default_rng(0).integers(DIMENSIONS, size=(count, SIGNATURE_ENTRIES))
    np.put_along_axis(signatures, places, np.resize([1, -1], SIGNATURE_ENTRIES), axis=1)
    return signatures
