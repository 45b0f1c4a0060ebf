"""IBM model 1 as a model of coherence (Soricut & Marcu 2006): a sentence triggers its neighbour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from essays.engine.averages import means_by_essay, owners_of
from essays.engine.groups import State
from essays.engine.sentence_bags import SentenceBags
from essays.engine.terms import commonest, positions_in

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FORWARD, BACKWARD = 1, -1
MAX_TERMS = 500
ITERATIONS = 3
# Each source term starts with this many targets, spread as in the whole text.
PRIOR_TARGETS = 20.0


class _Targets(NamedTuple):
    """One entry for each different term of each sentence that has a source sentence."""

    essays: np.ndarray
    terms: np.ndarray
    counts: np.ndarray
    # Times the flattened table, this gives Σ_k t(target | source_k) / (|source| + 1).
    links: "csr_array"


@dataclass(frozen=True)
class Model1:
    """The table has a row for each target and a column for each source.

    Unknown terms share the last row, and the column before the last. The last is the empty word's.
    """

    direction: int  # A target sentence's number less its source's.

    def learn(self, essays: Sequence[SentenceBags]) -> State:
        """The commonest terms, and t(target | source) by expectation maximisation."""
        keys = np.concatenate([essay.keys for essay in essays])
        terms = commonest(keys, at_least=2, limit=MAX_TERMS).keys
        targets = self._targets(terms, essays)
        unigrams = np.bincount(targets.terms, targets.counts, minlength=len(terms) + 1) + 1.0
        unigrams = (unigrams / unigrams.sum()).astype(np.float32)
        table = np.repeat(unigrams[:, None], len(terms) + 2, axis=1)
        for _ in range(ITERATIONS):
            shares = targets.counts / (targets.links @ table.ravel())
            table *= (targets.links.T @ shares).reshape(table.shape)
            table += PRIOR_TARGETS * unigrams[:, None]
            table /= table.sum(axis=0)
        return {"terms": terms, "unigrams": unigrams, "log_table": np.log(table).astype(np.float16)}

    def measure(self, model: State, essays: Sequence[SentenceBags]) -> np.ndarray:
        """The log of the slides' equation 4 for each token, and its gain over a unigram model.

        The first is high for any text of common terms. The second shows what the neighbour adds.
        """
        targets = self._targets(model["terms"], essays)
        logs = np.log(targets.links @ np.exp(model["log_table"].ravel(), dtype=np.float32))
        gains = logs - np.log(model["unigrams"])[targets.terms]
        return means_by_essay([logs, gains], targets.essays, len(essays), targets.counts)

    def _targets(self, known: np.ndarray, essays: Sequence[SentenceBags]) -> _Targets:
        from scipy.sparse import csr_array

        sentences, keys, counts = map(np.concatenate, zip(*essays, strict=True))
        terms = (positions_in(known, keys) % (len(known) + 1)).astype(np.int32)
        owners = owners_of([essay.keys for essay in essays])
        opens = np.diff(owners << 32 | sentences, prepend=-1) != 0
        starts, rows = np.flatnonzero(opens), np.cumsum(opens) - 1
        source_rows = rows - self.direction
        # Padded, so that a look past either end finds no essay.
        kept = np.append(owners[starts], -1)[source_rows] == owners

        width = len(known) + 2
        lengths = np.bincount(rows, counts) + 1
        edges = np.append(starts, len(keys)) + np.arange(len(starts) + 1)
        shares = np.insert(counts / lengths[rows], starts, 1 / lengths).astype(np.float32)
        sources = csr_array(
            (shares, np.insert(terms, starts, width - 1), edges.astype(np.int32)),
            shape=(len(starts), width),
        )[source_rows[kept]]
        cells = sources.indices + np.repeat(terms[kept] * width, np.diff(sources.indptr))
        links = csr_array(
            (sources.data, cells, sources.indptr), shape=(kept.sum(), (width - 1) * width)
        )
        return _Targets(owners[kept], terms[kept], counts[kept], links)
