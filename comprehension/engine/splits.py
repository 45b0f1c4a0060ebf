"""Ways to hold guesses out from training."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import NamedTuple

from comprehension.engine.puzzle import ANONYMOUS, Example

LATER_SHARE = 0.2
HOLD_OUTS = ("learners", "words", "submissions", "later")


class CannotSplit(ValueError):
    """The data is too small or of the wrong kind. The message says which."""


class Split(NamedTuple):
    train: list[Example]
    test: list[Example]


def later_hits(examples: Sequence[Example]) -> Split:
    """Hold out the last fifth of each learner's HITs. The examples are in order of time."""
    hits: dict[str, dict[int, None]] = defaultdict(dict)
    for example in examples:
        hits[example.puzzle.learner][example.hit] = None
    late = {h for own in hits.values() for h in list(own)[round(len(own) * (1 - LATER_SHARE)) :]}
    return _split(examples, [example.hit in late for example in examples])


def splits(examples: Sequence[Example], hold_out: str, folds: int, seed: int) -> list[Split]:
    if hold_out == "later":
        split = later_hits(examples)
        if not split.test:
            raise CannotSplit("Holding out later work needs a learner with at least three HITs.")
        return [split]
    if hold_out == "learners" and any(e.puzzle.learner == ANONYMOUS for e in examples):
        raise CannotSplit("Holding out learners needs a learner on every row.")
    if hold_out == "words" and any(len(e.puzzle.slots) > 1 for e in examples):
        raise CannotSplit(
            "Words that were guessed together cannot be held out. Hold out learners or later work."
        )
    keys: dict[str, Callable[[int, Example], Hashable]] = {
        "learners": lambda _, example: example.puzzle.learner,
        "words": lambda _, example: example.puzzle.slots[0].foreign,
        "submissions": lambda index, _: index,
    }
    groups = [keys[hold_out](index, example) for index, example in enumerate(examples)]
    distinct = list(dict.fromkeys(groups))
    if len(distinct) < folds:
        raise CannotSplit(f"{folds} folds need {folds} {hold_out}, but there are {len(distinct)}.")
    Random(seed).shuffle(distinct)
    fold_of = {group: number % folds for number, group in enumerate(distinct)}
    return [_split(examples, [fold_of[group] == fold for group in groups]) for fold in range(folds)]


def _split(examples: Sequence[Example], held_out: Sequence[bool]) -> Split:
    split = Split([], [])
    for example, is_test in zip(examples, held_out, strict=True):
        (split.test if is_test else split.train).append(example)
    return split
