"""What shows whether sentences are in order: their joins, their places and their neighbours."""

import numpy as np

from essays.engine.parsing import Parse
from essays.engine.probing.states import States
from language.lexicon import frequency
from language.vectors import unit, unit_vectors

PLACES = 7  # The first sentence, five stretches of the middle, and the last.
_FEWEST_TO_COMPARE = 4
_COMMON_WORD = 1e-3  # A word this frequent counts half (Arora, Liang & Ma 2017).


def join_cues(states: States) -> np.ndarray:
    """A row for each sentence. The encoder has read what came before, so a jolt shows here."""
    return np.hstack([states.openings, states.endings])


def stray_cues(parse: Parse, states: States) -> np.ndarray:
    """A row for each sentence: its states, and its cosines with the sentences around it."""
    cosines = []
    for sentences in (parse.read(topics), states.sentences):
        units = unit(sentences - sentences.sum(axis=0) / max(len(sentences), 1))
        cosines += [(units * np.roll(units, shift, axis=0)).sum(axis=1) for shift in (-2, -1, 1, 2)]
        cosines += [(unit(sentences) * unit(sentences.sum(axis=0) - sentences)).sum(axis=1)]
    return np.column_stack([place_cues(states), *cosines])


def place_cues(states: States) -> np.ndarray:
    """A row for each sentence: how it differs from the essay's others."""
    cues = np.hstack([states.sentences, states.openings])
    return cues - cues.sum(axis=0) / max(len(cues), 1)


def places(positions: np.ndarray, count: int) -> np.ndarray:
    middle = 1 + (PLACES - 2) * (positions - 1) // max(count - 2, 1)
    return np.select([positions == 0, positions == count - 1], [0, PLACES - 1], middle)


def placement(place_scores: np.ndarray) -> float:
    """How well the sentences suit their places, in standard deviations above a random order.

    The variance over all orders is Σ d² / (n − 1), with d the doubly centred scores
    (Hoeffding 1951).
    """
    count = len(place_scores)
    if count < _FEWEST_TO_COMPARE:
        return 0.0
    scores = place_scores[:, places(np.arange(count), count)]
    centred = scores - scores.mean(axis=0) - scores.mean(axis=1, keepdims=True) + scores.mean()
    return float(np.trace(centred) / np.sqrt((centred**2).sum() / (count - 1) + 1e-9))


def closeness(sentences: np.ndarray) -> float:
    """How alike near sentences are, in about standard deviations above a random order."""
    count = len(sentences)
    if count < _FEWEST_TO_COMPARE:
        return 0.0
    units = unit(sentences - sentences.mean(axis=0))
    apart = ~np.eye(count, dtype=bool)
    cosines = units @ units.T * apart
    # Without this, a sentence that is like all the others would count for its neighbours.
    usual = cosines.sum(axis=1) / (count - 2)
    excess = cosines - usual - usual[:, None] + usual.sum() / (count - 1)
    near = np.trace(excess, 1) + np.trace(excess, 2) / 2
    return float(near / (excess[apart].std() * np.sqrt(1.25 * count) + 1e-6))


def topics(parse: Parse) -> np.ndarray:
    """A row for each sentence: the direction of its lemmas' vectors, with rare ones favoured."""
    weights = [_COMMON_WORD / (_COMMON_WORD + frequency(lemma, "en")) for lemma in parse.lemmas]
    vectors = unit_vectors(parse.lemmas) * np.array(weights, dtype=np.float32)[:, None]
    return unit(np.add.reduceat(vectors, parse.sentence_first_tokens))
