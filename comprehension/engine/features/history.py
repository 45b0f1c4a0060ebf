"""What the game has told the learner about this word."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.frequency import frequency
from comprehension.engine.features.kinds import MarkFeature
from comprehension.engine.puzzle import Slot
from language.vectors import best_similarity

Valued = Iterable[tuple[str, float]]
# Below this cosine, two meanings are taken for those of unrelated words that begin alike.
_SAME_FAMILY = 0.5


def positive_history(slot: Slot) -> Valued:
    return [(word, 1) for word in slot.memory.rewarded]


def negative_history(slot: Slot) -> Valued:
    return [(word, -1) for word in slot.memory.rejected]


def revealed(slot: Slot) -> Valued:
    """A clue has nothing to add to an answer that the learner has found alone."""
    return [(word, 1) for word in slot.memory.revealed - slot.memory.rewarded]


def fresh(slot: Slot) -> Valued:
    return [(trace.word, trace.freshness) for trace in slot.memory.learned]


def practised(slot: Slot) -> Valued:
    return [(trace.word, math.log(trace.times)) for trace in slot.memory.learned]


def wrong_before(slot: Slot) -> Valued:
    return [(trace.word, trace.freshness) for trace in slot.memory.wrong_before]


def relative(slot: Slot) -> Valued:
    """Having learned that Kind means child suggests child for Kinder..."""
    return [(trace.word, trace.freshness) for trace in slot.memory.learned_of_relatives]


def relative_reference(slot: Slot) -> Iterator[tuple[str, float]]:
    """...and children too."""
    if traces := slot.memory.learned_of_relatives:
        for word in slot.meaning:
            yield word, max(trace.freshness * _kinship(trace.word, word) for trace in traces)


@lru_cache(maxsize=50_000)
def _kinship(one: str, other: str) -> float:
    return float(one != other and best_similarity([one], [other]) >= _SAME_FAMILY)


def learned_rare(batch: Batch) -> Marks:
    """A word that was just met comes to mind however rare it is."""
    return batch.times(_at_each(fresh)(batch), frequency)


def _at_each(values: Callable[[Slot], Valued]) -> Callable[[Batch], Marks]:
    return lambda batch: batch.marks(map(values, batch.slots))


FEATURES = [
    MarkFeature(
        "positive_history",
        "history",
        _at_each(positive_history),
        suggests=True,
        prior=2.5,
        scale=3,
        personal=True,
    ),
    MarkFeature("negative_history", "history", _at_each(negative_history), prior=3, personal=True),
    MarkFeature("revealed", "memory", _at_each(revealed), suggests=True, prior=1.5, personal=True),
    MarkFeature("fresh", "memory", _at_each(fresh), suggests=True, prior=3),
    MarkFeature("learned_rare", "memory", learned_rare, prior=-0.7, scale=0.4),
    MarkFeature("practised", "memory", _at_each(practised), prior=0.7, scale=0.5),
    MarkFeature("wrong_before", "memory", _at_each(wrong_before), suggests=True, prior=1, scale=2),
    MarkFeature("relative", "memory", _at_each(relative), suggests=True, prior=4, scale=2),
    MarkFeature("relative_reference", "memory", _at_each(relative_reference), prior=3),
]
