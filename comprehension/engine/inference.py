"""The marginal distribution of each guess, over all candidates (section 4.2).

Most candidates are far too unlikely for it to matter what the other slots think of them. They send
their share of each message once. Only the likely ones take part in belief propagation.
"""

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.propagation import (
    Graph,
    messages_from,
    potentials_less_one,
    propagate,
    send_to_all_words,
)
from comprehension.engine.scoring import normalised, softmax
from comprehension.engine.vocabulary import AFTER, APART, BEFORE

LIKELY = 1e-3


def marginals(batch: Batch, scores: np.ndarray, pair_weights: np.ndarray) -> np.ndarray:
    """Slots by candidates. The batch holds whole puzzles, and `scores` is overwritten."""
    chances, table = softmax(scores), batch.vocabulary.pairs
    if not len(table.values) or (np.diff(batch.puzzle_of) > 0).all():
        return chances
    weight_by_side = pair_weights[[APART, AFTER, AFTER]].astype(np.float32)
    entries_by_side = np.diff(table.starts[:: table.words])
    excess = potentials_less_one(np.repeat(weight_by_side, entries_by_side) * table.values)

    likely = chances >= LIKELY
    _hear_the_unlikely(batch, chances, likely, excess)
    # A last cell, with no word, holds all that a slot's shortlist leaves out.
    cells = np.flatnonzero(np.pad(likely, ((0, 0), (0, 1)), constant_values=True))
    slots, words = np.divmod(cells, chances.shape[1] + 1)
    starts = np.searchsorted(slots, np.arange(len(chances) + 1))
    beliefs = chances[slots, words.clip(max=chances.shape[1] - 1)].astype(float)
    beliefs[starts[1:] - 1] = 0
    beliefs[starts[1:] - 1] = (1 - np.add.reduceat(beliefs, starts[:-1])).clip(min=0)

    graph = Graph.of(starts, words, batch.puzzle_of, batch.positions, table)
    messages = propagate(graph, beliefs, pair_weights).values
    send_to_all_words(graph, beliefs, messages, table, excess, chances)
    return chances


def _hear_the_unlikely(
    batch: Batch, chances: np.ndarray, likely: np.ndarray, excess: np.ndarray
) -> None:
    table = batch.vocabulary.pairs
    size = table.words
    # Words by slots, so that each entry of the table serves all the slots at once.
    unlikely = np.ascontiguousarray(np.where(likely, 0, chances)[:, :size].T)
    offsets = batch.positions[:, None] - batch.positions
    together = (batch.puzzle_of[:, None] == batch.puzzle_of) & ~np.eye(len(chances), dtype=bool)
    apart = messages_from(unlikely, np.arange(len(chances)), table, excess, APART)
    heard = (together & (abs(offsets) != 1)).astype(np.float32) @ np.log(apart, out=apart).T
    after, before = (
        messages_from(unlikely, np.where(hears.any(1), hears.argmax(1), -1), table, excess, side)
        for side, hears in (
            (AFTER, together & (offsets == 1)),
            (BEFORE, together & (offsets == -1)),
        )
    )
    after *= before
    heard += np.log(after, out=after).T
    peak = heard.max(axis=1, keepdims=True).clip(min=0)
    heard -= peak
    chances[:, :size] *= np.exp(np.maximum(heard, -60, out=heard), out=heard)
    chances[:, size:] *= np.exp(-peak.clip(max=60))
    normalised(chances)
