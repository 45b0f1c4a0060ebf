"""How the learner has been doing lately. It counts until they have weights of their own."""

import numpy as np

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.kinds import MarkFeature
from comprehension.engine.normalisation import BLANK

# Recent form starts as this many guesses like the class's.
_PRIOR_GUESSES = 10


def often_right(batch: Batch) -> Marks:
    guesses, right, _ = batch.forms
    return _on_references(batch, _log_odds_above(batch.habits.share_right, right, guesses))


def often_blank(batch: Batch) -> Marks:
    guesses, _, blank = batch.forms
    return batch.on_symbol(BLANK, _log_odds_above(batch.habits.share_blank, blank, guesses))


def unknown_right(batch: Batch) -> Marks:
    """The average over all learners is not what a learner in average form does."""
    return _on_references(batch, _share_unknown(batch))


def unknown_blank(batch: Batch) -> Marks:
    return batch.on_symbol(BLANK, _share_unknown(batch))


def _on_references(batch: Batch, by_slot: np.ndarray) -> Marks:
    return batch.references.valued(by_slot[batch.references.slots])


def _share_unknown(batch: Batch) -> np.ndarray:
    return 1 / (1 + batch.forms[0])


def _log_odds_above(usual: float, count: np.ndarray, total: np.ndarray) -> np.ndarray:
    usual = min(max(usual, 0.02), 0.98)
    share = (count + _PRIOR_GUESSES * usual) / (total + _PRIOR_GUESSES)
    return np.log(share / (1 - share) * (1 - usual) / usual)


FEATURES = [
    MarkFeature("often_right", "form", often_right, prior=0.7, scale=0.5),
    MarkFeature("often_blank", "form", often_blank, prior=0.7, scale=0.5),
    MarkFeature("unknown_right", "form", unknown_right, scale=0.3),
    MarkFeature("unknown_blank", "form", unknown_blank),
]
