"""Anchor essays with padding at known places, to learn what padding looks like."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from essays.engine.parsing import Parse, Span, normalise
from essays.engine.probing.anchors import CONTENT, Anchor

_LEVELS_BETTER = 1.5


def padded_anchors(essays: Sequence[Anchor], parses: Sequence[Parse]) -> Iterator[tuple[str, Span]]:
    """Each text, with the characters that are padding. The passages are model-written."""
    random = np.random.default_rng(0)
    passages = (CONTENT / "padding.txt").read_text(encoding="utf-8").splitlines()
    pairs = list(zip(essays, parses, strict=True))
    for row, (essay, parse) in enumerate(pairs):
        yield _insert(parse, normalise(passages[row % len(passages)]), random)
        better = [p for other, p in pairs if other.level >= essay.level + _LEVELS_BETTER]
        if better and row % 2 == 0:
            sentences = better[random.integers(len(better))].sentence_texts
            first = random.integers(1, max(len(sentences) - 3, 2))
            yield _insert(parse, " ".join(sentences[first : first + random.integers(2, 5)]), random)
        # An exam script may hold two answers, and a change of subject alone is not padding.
        alike = [p for other, p in pairs if other.level == essay.level and other.task != essay.task]
        if alike and row % 5 == 0:
            yield f"{parse.text}\n\n{alike[random.integers(len(alike))].text}", (0, 0)


def _insert(parse: Parse, passage: str, random: Generator) -> tuple[str, Span]:
    """Mostly at the end, and mostly as a paragraph of its own."""
    gap, place = " " if random.random() < 0.3 else "\n\n", random.random()
    if place < 0.55:
        text = parse.text + gap + passage
        return text, (len(text) - len(passage), len(text))
    sentences = [start for start, _ in parse.written_sentences]
    at = (
        0
        if place < 0.7
        else int(random.choice(sentences if gap == " " else parse.paragraph_starts))
    )
    return parse.text[:at] + passage + gap + parse.text[at:], (at, at + len(passage))
