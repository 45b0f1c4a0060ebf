"""Scales of labels, and the order of those that schools commonly mark with."""

import math
from collections.abc import Collection, Iterable, Sequence

HALF = 0.5 + 1e-9  # A half that rounding error has left just short still goes up.

_CEFR = ("Pre-A1", "A1", "A2", "B1", "B2", "C1", "C2")
_LETTERS = ("U", "G", "F", "E", "D", "C", "B", "A")
# Not every school has these between its other grades.
_OPTIONAL = ("G", "F", "E")


def nearest_position(value: float) -> int:
    """`agreement.to_steps` for one value on a scale of labels, without the cost of an array."""
    return math.floor(value + HALF)


def nearest_label(labels: Sequence[str], position: float) -> str:
    place = nearest_position(position)
    return labels[0 if place < 0 else place if place < len(labels) else -1]


def nearest_labels(labels: Sequence[str], positions: Iterable[float | None]) -> list[str | None]:
    return [None if each is None else nearest_label(labels, each) for each in positions]


def usual_order(used: Collection[str]) -> tuple[str, ...]:
    """The scale from the lowest label used to the highest. Empty unless it is CEFR or letters.

    It has the steps that nobody reached, and pluses or minuses only if some mark has them.
    """
    folded = {label.casefold() for label in used}
    signs = [sign for sign in "-+" if any(label.endswith(sign) for label in folded)]
    for steps in (_CEFR, _LETTERS):
        scale = [
            step + sign
            for step in steps
            for sign in ("-", "", "+", "*")
            if (step + sign).casefold() in folded
            or (sign in ("", *signs) and step not in _OPTIONAL)
        ]
        found = [place for place, label in enumerate(scale) if label.casefold() in folded]
        if folded and len(found) == len(folded):
            return tuple(scale[found[0] : found[-1] + 1])
    return ()
