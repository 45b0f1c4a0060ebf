"""The shapes that a feature takes."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from comprehension.engine.batch import Batch, Marks


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    _: KW_ONLY
    # Its weight before any evidence, and how far from that a weight may plausibly lie. Both are
    # judgements, fitted to no data.
    prior: float = 0
    scale: float = 1
    # Does each learner have a weight of their own?
    personal: bool = False


@dataclass(frozen=True)
class WordFeature(Feature):
    """Depends only on the foreign word and the candidate."""

    # Foreign words by candidates, or one row for them all.
    table: Callable[[Batch], np.ndarray]


@dataclass(frozen=True)
class MarkFeature(Feature):
    """Is zero for all but a few candidates at each slot."""

    marks: Callable[[Batch], Marks]
    # Does it make the words that it marks candidates there, even from outside the core?
    suggests: bool = False


@dataclass(frozen=True)
class PairFeature(MarkFeature):
    """Scores the English meanings of two words: ψ^ee. Its marks are for the visible ones."""


@dataclass(frozen=True)
class SurpriseFeature(Feature):
    """Weighs the classmates' guesses against the chances that they were expected to have."""

    marks: Callable[[Batch, np.ndarray], Marks]
