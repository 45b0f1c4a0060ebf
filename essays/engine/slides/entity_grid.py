"""The entity grid (Barzilay & Lapata 2008): how each entity's role changes between sentences."""

from collections import Counter
from itertools import product

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.slides.mentions import mentions

_LENGTH = 3
_SYMBOLS = "-XOS"  # Absent, and then each `Role`.
TRANSITIONS = tuple(map("".join, product(_SYMBOLS, repeat=_LENGTH)))


def grid(analysis: Analysis) -> dict[tuple[str, int], int]:
    """The filled cells: for a noun's lemma and a sentence, the index of its highest role there."""
    cells: dict[tuple[str, int], int] = {}
    for token, sentence, role, person in analysis.read(mentions):
        if person is None:
            cell = analysis.lemmas[token], sentence
            cells[cell] = max(cells.get(cell, 0), role + 1)
    return cells


def transition_shares(analysis: Analysis) -> np.ndarray:
    """The square root of the probability of each of `TRANSITIONS`, if the grid has any."""
    cells = grid(analysis)
    starts = len(analysis.sentences) - _LENGTH + 1
    total = starts * len({entity for entity, _ in cells})
    if total <= 0:
        return np.full(len(TRANSITIONS), np.nan)
    # A transition is a number in base 4. Nearly all are empty, so those are counted by subtraction.
    filled: Counter[tuple[str, int]] = Counter()
    for (entity, sentence), symbol in cells.items():
        for place in range(_LENGTH):
            if 0 <= (start := sentence - _LENGTH + 1 + place) < starts:
                filled[entity, start] += symbol * len(_SYMBOLS) ** place
    counts = np.bincount(list(filled.values()), minlength=len(TRANSITIONS))
    counts[0] = total - len(filled)
    return np.sqrt(counts / total)
