"""Sums over the pairs of essays that a ranking gets wrong or nearly wrong, without listing them."""

import numpy as np


class Pairs:
    """Every pair of essays with different marks, in O(n log k) space for k distinct marks.

    Number the distinct marks in binary. Two of them first differ at exactly one bit, so each pair
    falls in exactly one block: the essays that agree above that bit. Within a block, every essay
    with the bit set is better than every essay without it.
    """

    def __init__(self, marks: np.ndarray) -> None:
        _, levels, sizes = np.unique(marks, return_inverse=True, return_counts=True)
        self.essay_count = len(marks)
        self.count = (len(marks) ** 2 - int(sizes @ sizes)) // 2
        depth = max(len(sizes) - 1, 1).bit_length()
        bits = np.repeat(np.arange(depth), len(marks))
        self.essays = np.tile(np.arange(len(marks)), depth)
        prefixes = levels[self.essays] >> bits
        self.better = (prefixes & 1).astype(bool)
        self.blocks = bits * len(sizes) + (prefixes >> 1)
        in_order = np.sort(self.blocks)
        self.block_starts = np.searchsorted(in_order, in_order, side="left")
        self.block_ends = np.searchsorted(in_order, in_order, side="right")


class Violations:
    """The pairs in which the better essay leads the worse by less than 1, at given scores."""

    def __init__(self, pairs: Pairs, scores: np.ndarray) -> None:
        # With better essays moved down by the margin, a violation is a better one sorted first.
        order = np.lexsort((scores[pairs.essays] - pairs.better, pairs.blocks))
        self._essay_count = pairs.essay_count
        self._essays = pairs.essays[order]
        self._better = pairs.better[order]
        # Row 0 of the running totals adds up worse essays, and row 1 better ones.
        self._sides = np.stack([~self._better, self._better])
        positions = np.arange(len(order))
        row_1 = len(order) + 1
        self._from = np.where(self._better, positions, row_1 + pairs.block_starts)
        self._to = np.where(self._better, pairs.block_ends, row_1 + positions)

        partners = self._partner_sums(np.ones(pairs.essay_count))
        self._degrees = self._by_essay(partners)
        net_wins = self._by_essay(np.where(self._better, partners, -partners))
        differences = self.differences(scores)
        self.loss = float(self._degrees.sum() / 2 + scores @ (differences - 2 * net_wins))
        """Σ (1 − s_better + s_worse)² over the violations."""
        self.gradient = 2 * (differences - net_wins)
        """The derivative of the loss by each score."""

    def differences(self, values: np.ndarray) -> np.ndarray:
        """For each essay i, Σ (v_i − v_j) over its partners j: half the Hessian times `values`."""
        return self._degrees * values - self._by_essay(self._partner_sums(values))

    def _partner_sums(self, values: np.ndarray) -> np.ndarray:
        totals = np.zeros((2, len(self._essays) + 1))
        np.cumsum(self._sides * values[self._essays], axis=1, out=totals[:, 1:])
        return totals.take(self._to) - totals.take(self._from)

    def _by_essay(self, entries: np.ndarray) -> np.ndarray:
        return np.bincount(self._essays, entries, minlength=self._essay_count)
