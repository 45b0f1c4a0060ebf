"""Loopy belief propagation over a batch of puzzles (section 4.2).

PMI is sparse, so a potential exp(θ·PMI) is all ones plus a sparse matrix, and the messages that a
whole batch sends in one step are one sparse product. No word-by-word table is ever dense.
"""

import numpy as np
from scipy import sparse

from comprehension.engine.batch import Batch

ITERATIONS = 3
# Single precision cannot tell a smaller potential from zero once it is added to one.
_SMALLEST_MESSAGE = 1e-6
_LARGEST_LOG_POTENTIAL = 30.0


def softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's distribution and the log of its normaliser. Overwrites `scores`."""
    peak = scores.max(axis=1, keepdims=True)
    scores -= peak
    np.exp(scores, out=scores)
    return scores, np.log(_normalise(scores), dtype=float) + peak[:, 0]


def weigh(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """θ·φ for each slot and candidate."""
    return np.tensordot(weights.astype(np.float32), values, axes=1)


class Beliefs:
    """The outcome of message passing. `marginals` is slots by candidates."""

    def __init__(
        self, batch: Batch, weights: np.ndarray, scores: np.ndarray, iterations: int = ITERATIONS
    ) -> None:
        """`scores` weighs the batch's local features."""
        self.batch = batch
        self.marginals, self._log_normalisers = softmax(scores)
        self._messages = np.ones((len(batch.source), scores.shape[1]), dtype=np.float32)
        self._excess = _potentials_less_one(batch, weights) if len(batch.source) else {}
        # A sweep takes each slot in turn as the root of a star, and the next sweep comes back.
        places = list(range(batch.place.max() + 1))
        for iteration in range(iterations):
            order = places[::-1] if iteration % 2 else places
            # The slot that ended the last sweep has heard nothing since.
            for place in order[1:] if iteration else order:
                self._send(np.flatnonzero(batch.place[batch.source] == place))

    def pair_statistics(self) -> tuple[float, np.ndarray]:
        """The Bethe estimate of log Z, and the expected features of the factors between slots."""
        batch = self.batch
        log_partition = float(self._log_normalisers.sum())
        expected = np.zeros(len(batch.features))
        for where, excess in self._excess.items():
            edges = np.flatnonzero((batch.side == where) & (batch.source < batch.target))
            if not len(edges):
                continue
            sent, returned = self._cavities(edges), self._cavities(batch.reverse[edges])
            # Z_ij = q_i ψ q_j. Taking it afresh keeps log Z accurate to second order.
            pair_mass = 1 + _row_dots(sent @ excess, returned)
            pair_mass = pair_mass.clip(min=_SMALLEST_MESSAGE)
            log_partition += np.log(
                pair_mass
                / _row_dots(sent, self._messages[batch.reverse[edges]])
                / _row_dots(returned, self._messages[edges]),
                dtype=float,
            ).sum()
            for number, table_side, table in batch.pair_tables():
                if table_side == where:
                    weighted = table + table.multiply(excess)
                    expected[number] += (_row_dots(sent @ weighted, returned) / pair_mass).sum()
        return log_partition, expected

    def _send(self, edges: np.ndarray) -> None:
        """Update messages along edges whose targets all differ."""
        for where, excess in self._excess.items():
            chosen = edges[self.batch.side[edges] == where]
            if not len(chosen):
                continue
            targets = self.batch.target[chosen]
            messages = np.add(self._cavities(chosen) @ excess, 1, order="C")
            np.maximum(messages, _SMALLEST_MESSAGE, out=messages)
            beliefs = self.marginals[targets]
            beliefs *= messages
            beliefs /= self._messages[chosen]
            self._log_normalisers[targets] += np.log(_normalise(beliefs))
            self.marginals[targets], self._messages[chosen] = beliefs, messages

    def _cavities(self, edges: np.ndarray) -> np.ndarray:
        """Each source's belief without what its target told it."""
        cavities = self.marginals[self.batch.source[edges]]
        cavities /= self._messages[self.batch.reverse[edges]]
        _normalise(cavities)
        return cavities


def _potentials_less_one(batch: Batch, weights: np.ndarray) -> dict[int, sparse.csr_array]:
    """ψ^ee - 1, by the side that the message's target is on."""
    tables: dict[int, sparse.csr_array] = {}
    for number, where, table in batch.pair_tables():
        weighted = table * np.float32(weights[number])
        tables[where] = tables[where] + weighted if where in tables else weighted
    for table in tables.values():
        np.expm1(table.data.clip(max=_LARGEST_LOG_POTENTIAL), out=table.data)
    return tables


def _normalise(rows: np.ndarray) -> np.ndarray:
    totals = rows.sum(axis=1)
    rows *= 1 / totals[:, None]
    return totals


def _row_dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", left, right)
