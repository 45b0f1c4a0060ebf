"""IBM model 1 as a model of coherence (Soricut & Marcu 2006): a sentence triggers its neighbour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from essays.engine.averages import means_by_essay, owners_of
from essays.engine.groups import State
from essays.engine.slides.sentence_bags import SentenceBags, cells_of
from essays.engine.terms import commonest, rows_in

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
        from scipy.sparse import csr_array, hstack

        sentences, keys, counts = map(np.concatenate, zip(*essays, strict=True))
        owners = owners_of([essay.keys for essay in essays])
        starts = np.flatnonzero(np.diff(cells_of(owners, sentences), prepend=-1))
        columns, edges = rows_in(known, keys), np.append(starts, len(keys))
        bags = csr_array(
            (counts, columns.astype(np.int32), edges.astype(np.int32)),
            shape=(len(starts), len(known) + 1),
        )
        bags.sum_duplicates()  # Of unknown terms.
        sources = hstack([bags, csr_array(np.ones((len(starts), 1), np.float32))], format="csr")
        sources.data /= np.repeat(sources.sum(axis=1), np.diff(sources.indptr))

        writers = owners[starts]
        earlier = np.flatnonzero(writers[:-1] == writers[1:])
        source_rows, target_rows = (earlier, earlier + 1)[:: self.direction]
        targets = bags[target_rows].tocoo()
        met = sources[source_rows[targets.row]]
        height, width = bags.shape[1], sources.shape[1]
        # Each source's column moves to its cell in the row of the target that it meets.
        met.indices += np.repeat(targets.col * width, np.diff(met.indptr))
        links = csr_array((met.data, met.indices, met.indptr), shape=(targets.nnz, height * width))
        return _Targets(writers[target_rows[targets.row]], targets.col, targets.data, links)
