"""Aligns one word's phonemes with those of every candidate. Compiled."""

import numpy as np
from numba import njit

# What an unmatched phoneme costs. People hear a short English word inside a long foreign one.
_INSIDE = np.float32(0.7)
_FOREIGN_END = np.float32(0.15)
_ENGLISH_START = np.float32(0.5)
_ENGLISH_END = np.float32(0.3)


@njit(cache=True, nogil=True, fastmath=True)
def align(
    likeness: np.ndarray,
    phonemes: np.ndarray,
    lengths: np.ndarray,
    order: np.ndarray,
    block: int,
    scores: np.ndarray,
) -> None:
    """Needleman-Wunsch. `likeness` has a row for each foreign phoneme. Fills `scores`.

    The innermost loops run over words, so that the processor takes several at a time.
    """
    size = len(likeness)
    # After each English phoneme: the best score that uses the first i foreign ones, by word.
    before, after = np.empty((size + 1, block), np.float32), np.empty((size + 1, block), np.float32)
    matches = np.empty(block, np.float32)
    for start in range(0, len(lengths), block):
        count, done = min(block, len(lengths) - start), 0
        for i in range(size + 1):
            for word in range(count):
                before[i, word] = -_FOREIGN_END * np.float32(i)
        for j in range(lengths[start + count - 1] + 1):
            if j:
                english = phonemes[j - 1, start : start + count]
                for word in range(count):
                    after[0, word] = before[0, word] - _ENGLISH_START
                for i in range(1, size + 1):
                    skip = _ENGLISH_END if i == size else _INSIDE
                    row, both, left = likeness[i - 1], before[i - 1], before[i]
                    above, here = after[i - 1], after[i]
                    for word in range(count):
                        matches[word] = row[english[word]]
                    for word in range(count):
                        here[word] = max(
                            both[word] + matches[word], left[word] - skip, above[word] - _INSIDE
                        )
                before, after = after, before
            while done < count and lengths[start + done] == j:
                best = before[0, done]
                for i in range(1, size + 1):
                    best = max(best - _FOREIGN_END, before[i, done])
                scores[order[start + done]] = best
                done += 1
