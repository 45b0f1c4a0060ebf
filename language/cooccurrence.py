"""Sparse pointwise mutual information between English words."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
from scipy import sparse

from language.bigrams import bigram_counts
from language.lexicon import words_in
from language.vectors import unit_vectors

# Added to observed and to expected counts, so that a pair seen once says little.
PSEUDO_COUNT = 2.0
# Inference costs time in proportion to the pairs kept; all other pairs count as independent.
PAIRS_PER_WORD = 10
# Words whose vectors have a lower cosine than this are taken as unrelated.
RELATED_COSINE = 0.3
PMI_PER_COSINE = 5.0
# Without a limit, first names form one large clique that draws in every guess of a long sentence.
NEIGHBOURS = 10
_BLOCK = 1_000
_SENTENCES_PER_BATCH = 100_000


@dataclass(frozen=True)
class Associations:
    """Word-by-word tables. `adjacent[x, y]` is for x directly before y."""

    same_sentence: sparse.csr_array
    adjacent: sparse.csr_array


def corpus_files() -> list[Path]:
    """The files that LINGAUGE_CORPUS names, separated as in PATH."""
    names = os.environ.get("LINGAUGE_CORPUS", "").split(os.pathsep)
    return [Path(name).expanduser() for name in names if name]


def associations(words: Sequence[str], own_sentences: Iterable[str] = ()) -> Associations:
    """Count over `own_sentences` and the corpus. With no corpus, add a pretrained prior."""
    files = corpus_files()
    same_sentence, adjacent = _counted_pmi(words, chain(own_sentences, _lines(files)))
    if not files:
        same_sentence += _pmi_from_vectors(words)
        adjacent += _pmi_from_bigrams(words)
    return Associations(_strongest(same_sentence), _strongest(adjacent))


def _lines(files: Iterable[Path]) -> Iterator[str]:
    for path in files:
        with path.open(encoding="utf-8", errors="replace") as file:
            yield from file


def _counted_pmi(
    words: Sequence[str], sentences: Iterator[str]
) -> tuple[sparse.csr_array, sparse.csr_array]:
    index = {word: number for number, word in enumerate(words)}
    other = len(words)
    shape = (other + 1, other + 1)
    together, in_order = sparse.csr_array(shape), sparse.csr_array(shape)
    while batch := list(islice(sentences, _SENTENCES_PER_BATCH)):
        rows = [[index.get(word, other) for word in words_in(sentence)] for sentence in batch]
        tokens = np.fromiter(chain.from_iterable(rows), dtype=int)
        owner = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        present = _tally(owner, tokens, (len(rows), other + 1)).sign()
        together += present.T @ present
        inside = owner[:-1] == owner[1:]
        in_order += _tally(tokens[:-1][inside], tokens[1:][inside], shape)
    together -= sparse.diags_array(together.diagonal())
    return _smoothed_pmi(together)[:other, :other], _smoothed_pmi(in_order)[:other, :other]


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _smoothed_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    """log((observed + a) / (expected under independence + a)), for the pairs that were seen."""
    pairs = counts.tocoo()
    expected = counts.sum(axis=1)[pairs.row] * counts.sum(axis=0)[pairs.col] / max(counts.sum(), 1)
    pmi = np.log((pairs.data + PSEUDO_COUNT) / (expected + PSEUDO_COUNT))
    return sparse.csr_array((pmi, (pairs.row, pairs.col)), shape=counts.shape)


def _pmi_from_bigrams(words: Sequence[str]) -> sparse.csr_array:
    index = {word: number for number, word in enumerate(words)}
    other = len(words)
    counts = bigram_counts()
    firsts = np.array([index.get(first, other) for first, _ in counts])
    seconds = np.array([index.get(second, other) for _, second in counts])
    times = np.fromiter(counts.values(), dtype=float)
    # The list stops at a high count. Smooth as if its rarest pair had been seen once.
    table = sparse.csr_array((times / times.min(), (firsts, seconds)), shape=(other + 1, other + 1))
    return _smoothed_pmi(table)[:other, :other]


def _pmi_from_vectors(words: Sequence[str]) -> sparse.csr_array:
    """Mutual nearest neighbours, since words with like vectors tend to share sentences."""
    vectors = unit_vectors(words)
    # Function words lie near everything until the common direction is taken out.
    known = vectors.any(axis=1)
    vectors[known] -= vectors[known].sum(axis=0) / max(known.sum(), 1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    blocks = []
    for start in range(0, len(words), _BLOCK):
        excess = vectors[start : start + _BLOCK] @ vectors.T - RELATED_COSINE
        np.fill_diagonal(excess[:, start:], 0)
        nearest = min(NEIGHBOURS, len(words))
        excess[excess < np.partition(excess, -nearest, axis=1)[:, [-nearest]]] = 0
        blocks.append(sparse.csr_array(excess.clip(min=0) * PMI_PER_COSINE))
    table = sparse.vstack(blocks, format="csr")
    return table.minimum(table.T)


def _strongest(table: sparse.csr_array) -> sparse.csr_array:
    table = sparse.csr_array(table, dtype=np.float32)
    budget = PAIRS_PER_WORD * table.shape[0]
    if table.nnz > budget:
        strength = np.abs(table.data)
        # A threshold, not a count, keeps or drops (x, y) and (y, x) together.
        table.data[strength <= np.partition(strength, -budget - 1)[-budget - 1]] = 0
    table.eliminate_zeros()
    return table
