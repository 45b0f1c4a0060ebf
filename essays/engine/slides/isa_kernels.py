"""The two inner loops of ISA, compiled. Apart from `isa` because numba is slow to import."""

import numpy as np
from numba import njit


@njit(cache=True)
def history_vectors(
    words: np.ndarray,
    sentences: np.ndarray,
    signatures: np.ndarray,
    window: int,
    impact: float,
    decay: float,
) -> np.ndarray:
    """h_t += i · (m_c · h_c + (1 − m_c) · s_c), with m_c = exp(−count(c) / k).

    `words` holds rows of `signatures` in reading order, and `sentences` numbers their sentences.
    count(c) is how often c has been read so far.
    """
    histories = np.zeros_like(signatures)
    counts = np.zeros(len(signatures))
    # Signatures are nearly all zeros, and reading them whole would double the time.
    places = [np.flatnonzero(signature) for signature in signatures]
    for position, target in enumerate(words):
        counts[target] += 1
        for near in range(max(position - window, 0), min(position + window + 1, len(words))):
            if near == position or sentences[near] != sentences[position]:
                continue
            context = words[near]
            novelty = np.exp(-counts[context] / decay)
            of_history = np.float32(impact * novelty)
            of_signature = np.float32(impact * (1 - novelty))
            for d in range(signatures.shape[1]):
                histories[target, d] += of_history * histories[context, d]
            for d in places[context]:
                histories[target, d] += of_signature * signatures[context, d]
    return histories


@njit(cache=True)
def best_links(
    keys: np.ndarray, rows: np.ndarray, edges: np.ndarray, similarities: np.ndarray, same: int
) -> np.ndarray:
    """For each two adjacent sentences, the highest similarity between a word of each.

    Sentence i is `keys[edges[i]:edges[i + 1]]`. `rows` finds each word in `similarities`, or is -1.
    """
    best = np.zeros(max(len(edges) - 2, 0))
    for i in range(len(best)):
        for left in range(edges[i], edges[i + 1]):
            for right in range(edges[i + 1], edges[i + 2]):
                if keys[left] == keys[right]:
                    best[i] = same
                elif rows[left] >= 0 and rows[right] >= 0:
                    best[i] = max(best[i], similarities[rows[left], rows[right]])
    return best
