"""Splits a text into words without a parser, in a way that lets any run of them be cut out."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from essays.engine.gaming.flag import Flag
from essays.engine.gaming.word_kinds import Kind, classify
from essays.engine.parsing import Span

_MARKS = ".,;:!?/|。、।؟،"
_PUNCTUATION = rf"[{_MARKS}]++['\")]*+"
# Learners leave out the space after a stop, or put one before it. "7.30" is one piece.
_PIECE = re.compile(
    rf"[^\s{_MARKS}]++(?:[.,:]\d++)*+(?:{_PUNCTUATION}| {_PUNCTUATION}(?=\s|$))?\s*"
    rf"|{_PUNCTUATION}\s*"
)
_WORD = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?")
_SENTENCE_END = re.compile(r"[.!?。।؟]['\")]*\s*$")
_ABBREVIATION = re.compile(r"(?:Mrs?|Ms|Dr|St|[A-Z])\. |[A-Za-z]\.")
_PAUSE = re.compile(rf"[{_MARKS}]['\")]*\s*$")
_UNSPACED_SCRIPT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]")
_LETTERS_PER_UNSPACED_WORD = 2
_LETTERS_PER_WORD = 4


class Break(IntEnum):
    """How clearly the text divides between two words."""

    NONE = 0
    CAPITAL = 1  # Where a writer may have left out a full stop.
    SENTENCE = 2
    PARAGRAPH = 3


class Cut(NamedTuple):
    """A run of pieces that is padding."""

    kind: Flag
    start: int
    end: int
    copies: int = 1  # Of a repetition: how often the text has had it, this time included.


class Pieces:
    """A normalised text as words, each with the punctuation and space that follow it."""

    def __init__(self, text: str) -> None:
        self.texts: list[str] = _PIECE.findall(text)
        columns = list(zip(*map(_read, self.texts), strict=True)) or [()] * len(_Piece._fields)
        words, kinds, evidence, sizes, capitals, pauses, endings = columns
        self.words: tuple[str, ...] = words
        self.kinds = np.array(kinds, dtype=int)
        self.evidence = np.array(evidence, dtype=float)
        self.sizes = np.array(sizes, dtype=int)
        self.capitals = np.array(capitals, dtype=bool)
        self.pauses = np.array(pauses, dtype=bool)
        # The break before each piece, and the one after the last.
        self.breaks = np.maximum(
            (int(Break.PARAGRAPH), *endings), np.append(self.capitals, int(Break.PARAGRAPH))
        )

    def __len__(self) -> int:
        return len(self.texts)

    def sentences(self) -> list[Span]:
        return list(pairwise(np.flatnonzero(self.breaks >= Break.SENTENCE).tolist()))

    def weaker_break(self, start: int, end: int) -> int:
        return min(self.breaks[start], self.breaks[end])

    def without(self, cuts: Iterable[Cut]) -> str:
        texts = self.texts.copy()
        for cut in cuts:
            # The wider of the gaps on either side survives, once the text is normalised.
            gap = "\n\n" if texts[cut.end - 1].endswith("\n") else " "
            texts[cut.start : cut.end] = [gap] + [""] * (cut.end - cut.start - 1)
        return "".join(texts)


def runs(mask: np.ndarray, at_least: int = 1) -> list[Span]:
    """The spans in which `mask` holds throughout."""
    if np.count_nonzero(mask) < at_least:
        return []
    edges = np.flatnonzero(np.diff(np.concatenate(([False], mask, [False])))).reshape(-1, 2)
    return [(start, end) for start, end in edges.tolist() if end - start >= at_least]


class _Piece(NamedTuple):
    word: str  # In lower case, without punctuation. A symbol stands for itself.
    kind: int
    evidence: float  # Against English.
    size: int  # In words, for what is written without spaces.
    capital: bool
    pause: bool  # Punctuation or a new line follows.
    ending: int


@lru_cache(maxsize=50_000)
def _read(text: str) -> _Piece:
    written = match[0] if (match := _WORD.search(text)) else text.strip()
    word = written.lower()
    kind, evidence = classify(word)
    size = len(_UNSPACED_SCRIPT.findall(word)) // _LETTERS_PER_UNSPACED_WORD
    if kind is Kind.NOISE:
        size = len(word) // _LETTERS_PER_WORD
    if text.endswith("\n"):
        ending = Break.PARAGRAPH
    else:
        has_stop = _SENTENCE_END.search(text) and not _ABBREVIATION.fullmatch(text)
        ending = Break.SENTENCE if has_stop else Break.NONE
    pause = bool(ending or _PAUSE.search(text))
    return _Piece(word, int(kind), evidence, max(size, 1), written[0].isupper(), pause, int(ending))
