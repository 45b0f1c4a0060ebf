"""The marginal distribution of each guess, over all candidates (section 4.2).

Most candidates are far too unlikely for it to matter what the other slots think of them. They send
their share of each message once. Only the likely ones take part in belief propagation.
"""

import numpy as np
from scipy import sparse

from comprehension.engine.batch import Batch
from comprehension.engine.propagation import (
    SMALLEST_MESSAGE,
    Graph,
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
    slots, words = np.nonzero(np.pad(likely, ((0, 0), (0, 1)), constant_values=True))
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
    potentials = sparse.csr_array((excess, table.others, table.starts), (3 * size, size))
    unlikely = np.where(likely, 0, chances)[:, :size]
    offsets = batch.positions[:, None] - batch.positions
    together = (batch.puzzle_of[:, None] == batch.puzzle_of) & ~np.eye(len(chances), dtype=bool)
    heard = np.zeros_like(unlikely)
    for side, hears in ((APART, abs(offsets) != 1), (AFTER, offsets == 1), (BEFORE, offsets == -1)):
        sent = unlikely @ potentials[side * size : (side + 1) * size]
        heard += (together & hears).astype(np.float32) @ np.log(
            (sent + 1).clip(min=SMALLEST_MESSAGE)
        )
    peak = heard.max(axis=1, keepdims=True).clip(min=0)
    chances[:, :size] *= np.exp((heard - peak).clip(min=-60))
    chances[:, size:] *= np.exp(-peak.clip(max=60))
    normalised(chances)
