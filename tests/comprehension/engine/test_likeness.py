from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.likeness import Candidates
from language.phonemes import LIKENESS, phoneme_numbers
from language.pronunciation import SYMBOL, pronounce

SOUNDS = st.text("".join(SYMBOL.values()), min_size=1, max_size=6)


def candidates(*words):
    return Candidates(words, [pronounce(word) for word in words])


def best_alignment(foreign, english):
    f, e = phoneme_numbers(foreign), phoneme_numbers(english)

    @cache
    def best(i, j):
        ways = [best(i - 1, j - 1) + LIKENESS[f[i - 1], e[j - 1]]] if i and j else []
        ways += [best(i - 1, j) - (0.15 if j in (0, len(e)) else 0.7)] if i else []
        ways += [best(i, j - 1) - {0: 0.5, len(f): 0.3}.get(i, 0.7)] if j else []
        return max(ways, default=0)

    return best(len(f), len(e))


@given(SOUNDS, st.lists(SOUNDS, min_size=1, max_size=5))
def test_alignment_equals_the_plain_recursion(foreign, english):
    [found] = Candidates(english, english).aligned_sounds([foreign])
    assert found == pytest.approx([best_alignment(foreign, word) for word in english], abs=1e-4)


def test_a_like_consonant_counts_for_more_than_an_unlike_one():
    words = candidates("pat", "hat")
    assert np.ptp(words.sounding_like([pronounce("bat")])) == 0
    [[pat, hat]] = words.aligned_sounds([pronounce("bat")])
    assert pat > hat


def test_trigrams_on_a_worked_example_ignore_accents():
    # ^le leo eon on$, against ^li lio ion on$ and ^le lem emo mon on$.
    [found] = candidates("lion", "lemon", "").shared_trigrams(["león"])
    assert found == pytest.approx([2 * 1 / 8, 2 * 2 / 9, 0])
