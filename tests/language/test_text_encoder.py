from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from language import text_encoder
from language.pretrained import encoder_name
from language.text_encoder import encode

SENTENCE = "My brother walks to the harbour every morning. "


def test_a_text_longer_than_the_window_is_read_to_its_end():
    long_text = SENTENCE * 70
    first, second = encode(long_text + "It rains."), encode(long_text + "It snowed.")
    assert len(first.starts) == len(first.states) > 600
    assert first.starts[-1] == len(long_text) + len("It rains")
    assert np.linalg.norm(first.states, axis=1).min() > 1
    assert not np.allclose(first.states[-2], second.states[-2], atol=0.1)


@given(st.integers(0, 30_000))
def test_windows_cover_every_token_once_and_fit_the_encoder(count):
    cuts = list(text_encoder._cuts(count))
    assert sum(end - start for start, end in cuts) == count
    assert all(end == start for (_, end), (start, _) in pairwise(cuts))
    overlap = text_encoder._OVERLAP
    assert all(min(end + overlap, count) - max(start - overlap, 0) <= 510 for start, end in cuts)


def test_an_empty_text_has_no_tokens():
    assert len(encode("").states) == 0


def test_a_typed_mask_stays_text():
    assert len(encode("<mask>").starts) > 1


def test_a_processor_without_bfloat16_reads_the_same(monkeypatch):
    usual = encode(SENTENCE * 3).states
    monkeypatch.setattr(text_encoder, "has_bfloat16", lambda: False)
    exact = text_encoder._Encoder(encoder_name()).encode(SENTENCE * 3).states
    assert np.linalg.norm(usual - exact) < 0.02 * np.linalg.norm(exact)
