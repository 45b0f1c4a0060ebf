"""The log-likelihood of some guesses, with its derivatives (section 4.3)."""

import numpy as np
from scipy import sparse

from comprehension.engine.newton import Derivatives
from comprehension.engine.propagation import propagate
from comprehension.engine.shortlists import Shortlists


def log_likelihood(lists: Shortlists, weights: np.ndarray, with_curvature: bool) -> Derivatives:
    """The paper's objective. Its gradient is observed less expected features.

    The curvature treats slots as independent, which is exact for a single guess.
    """
    graph, pairs = lists.graph, lists.pair_columns
    starts, sizes = graph.cell_starts[:-1], np.diff(graph.cell_starts)
    single = weights.astype(np.float32)
    scores = lists.features @ single - lists.from_other_slots @ single[pairs] + lists.offsets
    scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
    beliefs = np.exp(scores).astype(float)
    totals = np.add.reduceat(beliefs, starts)
    beliefs /= np.repeat(totals, sizes)
    messages = propagate(graph, beliefs, weights[pairs])

    # Each pair of guesses is counted at both of its slots.
    between = lists.from_other_slots[lists.guessed_cells].sum(axis=0, dtype=float) / 2
    value = scores[lists.guessed_cells].sum(dtype=float) + weights[pairs] @ between
    value -= np.log(totals).sum() + messages.log_partition
    chances = beliefs.astype(np.float32)
    surprise = -chances
    surprise[lists.guessed_cells] += 1
    gradient = (surprise @ lists.features).astype(float)
    gradient[pairs] += between - messages.expected - surprise @ lists.from_other_slots
    if not with_curvature:
        return Derivatives(value, gradient)

    by_slot = sparse.csr_array((chances, np.arange(len(chances)), graph.cell_starts))
    means = (by_slot @ lists.features).astype(float)
    weighted = lists.features * np.sqrt(chances)[:, None]
    return Derivatives(value, gradient, weighted.T @ weighted - means.T @ means)
