"""The log-likelihood of one batch of guesses, with its derivatives (section 4.3)."""

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.inference import ITERATIONS, Beliefs, softmax, weigh
from comprehension.engine.newton import Derivatives


def log_likelihood(
    batch: Batch, guesses: np.ndarray, weights: np.ndarray, iterations: int = ITERATIONS
) -> Derivatives:
    """The paper's objective. Its gradient is observed less expected features."""
    values = batch.local_features()
    beliefs = Beliefs(batch, weights, weigh(weights, values), iterations)
    log_partition, expected = beliefs.pair_statistics()
    expected += np.einsum("ksv,sv->ks", values, beliefs.marginals).sum(axis=1, dtype=float)

    observed = _at_guesses(values, guesses)
    for number, where, table in batch.pair_tables():
        once = (batch.side == where) & (batch.source < batch.target)
        if once.any():
            pairs = guesses[batch.source[once]], guesses[batch.target[once]]
            observed[number] += table[pairs].sum(dtype=float)
    return Derivatives(weights @ observed - log_partition, observed - expected)


def pseudo_likelihood(batch: Batch, guesses: np.ndarray, weights: np.ndarray) -> Derivatives:
    """Σ log P(guess | the submission's other guesses): concave, and it passes no messages."""
    values = batch.local_features()
    batch.add_neighbours(values, guesses)
    observed = _at_guesses(values, guesses)
    chances, log_normalisers = softmax(weigh(weights, values))

    by_slot = values.transpose(1, 0, 2)
    means = (by_slot @ chances[:, :, None])[:, :, 0].astype(float)
    values *= np.sqrt(chances, out=chances)
    second_moments = (by_slot @ by_slot.transpose(0, 2, 1)).sum(axis=0, dtype=float)
    return Derivatives(
        weights @ observed - log_normalisers.sum(),
        observed - means.sum(axis=0),
        second_moments - means.T @ means,
    )


def _at_guesses(values: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    return values[:, np.arange(len(guesses)), guesses].sum(axis=1, dtype=float)
