"""Finds a passage that reads well but is no part of the essay: waffle, or someone else's prose."""

import numpy as np

from essays.engine.parsing import Parse, Span
from essays.engine.probing.sentence_order import stray_cues
from essays.engine.probing.states import States

_SENTENCE_BONUS = 1.0  # The odds are of any sentence, and one beside padding is likelier to be it.
_PARAGRAPH_EDGE_BONUS = 1.0
_TEXT_EDGE_BONUS = 1.5
_LEAST_EVIDENCE = 3.5
_FEWEST_SENTENCES_LEFT = 3
_FEWEST_WORDS = 7  # "Thank you for reading" is only polite.


def insertion_cues(parse: Parse, states: States, mistakes: np.ndarray) -> np.ndarray:
    """A row for each sentence. `mistakes` is each token's chance of being one."""
    firsts = parse.sentence_first_tokens
    sizes = np.diff(firsts, append=len(parse.tokens))
    errors = np.log(np.add.reduceat(mistakes, firsts) / sizes)
    contrast = errors - np.log(mistakes.mean()) if len(mistakes) else errors
    cues = [stray_cues(parse, states), states.sentences, errors, contrast, np.log(sizes)]
    return np.column_stack(cues).astype(np.float32)


def insertion_in(parse: Parse, log_odds: np.ndarray) -> Span | None:
    """The characters of the run of sentences that is likeliest to be padding, if it is likely."""
    spans, longest = parse.written_sentences, len(log_odds) - _FEWEST_SENTENCES_LEFT
    if longest < 1:
        return None
    paragraph_starts = set(parse.paragraph_starts)
    inner = [_PARAGRAPH_EDGE_BONUS * (start in paragraph_starts) for start, _ in spans[1:]]
    edges = np.array([_TEXT_EDGE_BONUS, *inner, _TEXT_EDGE_BONUS])
    totals = np.concatenate([[0], np.cumsum(log_odds.astype(float) + _SENTENCE_BONUS)])
    runs = []
    for stop in range(1, len(totals)):
        earliest = max(stop - longest, 0)
        gains = totals[stop] + edges[stop] + (edges - totals)[earliest:stop]
        runs.append((gains.max(), earliest + int(gains.argmax()), stop))
    evidence, first, stop = max(runs)
    start, end = spans[first][0], spans[stop - 1][1]
    is_a_passage = len(parse.text[start:end].split()) >= _FEWEST_WORDS
    return (start, end) if evidence >= _LEAST_EVIDENCE and is_a_passage else None
