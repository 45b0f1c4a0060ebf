"""How well an essay's sentences follow on from each other, and where they do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from essays.engine.analysis import Analysis
from essays.engine.gaming.disorder import evidence_of_order
from essays.engine.parsing import Span

_FEWEST_SENTENCES = 4
_WEAKEST_SHOWN = 3
_JOLT_WEIGHT = 0.3
_LEAST_DOUBT_SHOWN = -0.3
_EVIDENCE_UNIT = 4
_FEWEST_WORDS = 4  # A greeting, a heading or a signature follows on from nothing.


class Transition(NamedTuple):
    """The characters of a sentence that follows badly on the one before."""

    start: int
    end: int


class Coherence(NamedTuple):
    value: float  # An index from 0 to 1. Below a half, the order looks more random than not.
    weakest: tuple[Transition, ...]


def coherence_of(analysis: Analysis, original: str) -> Coherence | None:
    """Transitions are located in `original`, the text as it was handed in."""
    from scipy.special import expit

    spans = analysis.written_sentences
    long_enough = [len(sentence.split()) >= _FEWEST_WORDS for sentence in analysis.sentence_texts]
    judged = [n for n in range(1, len(spans)) if long_enough[n - 1] and long_enough[n]]
    if len(judged) + 1 < _FEWEST_SENTENCES:
        return None
    # A new point looks like a stray too, but with a signpost before it there is no jolt.
    doubts = analysis.encoding.strays + _JOLT_WEIGHT * analysis.encoding.jolts
    doubtful = [n for n in judged if doubts[n] >= _LEAST_DOUBT_SHOWN]
    weakest = sorted(doubtful, key=lambda n: -doubts[n])[:_WEAKEST_SHOWN]
    return Coherence(
        float(expit(evidence_of_order(analysis) / _EVIDENCE_UNIT)),
        _located([spans[n] for n in weakest], analysis.text, original),
    )


def _located(spans: Sequence[Span], analysed: str, original: str) -> tuple[Transition, ...]:
    """The analysed text has lost odd spaces, quotes and padding, so the two are aligned."""
    if not spans:
        return ()
    places = np.zeros(len(analysed), dtype=int)
    for block in Levenshtein.opcodes(analysed, original):
        run = block.dest_start + np.arange(block.src_end - block.src_start)
        places[block.src_start : block.src_end] = run.clip(max=block.dest_end - 1)
    return tuple(Transition(int(places[start]), int(places[end - 1]) + 1) for start, end in spans)
