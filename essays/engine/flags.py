"""Decides which essays go to a person."""

from collections.abc import Sequence

from essays.engine.analysis import Analysis
from essays.engine.flag import Flag
from essays.engine.padding import Trimmed

MIN_WORDS = 20


def flags_of(essays: Sequence[Trimmed], analyses: Sequence[Analysis]) -> list[tuple[Flag, ...]]:
    lengths = [len(essay.text.split()) for essay in essays]
    return [(Flag.TOO_SHORT if n else Flag.NO_TEXT,) if n < MIN_WORDS else () for n in lengths]
