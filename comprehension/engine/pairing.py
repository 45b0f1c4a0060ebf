"""Splits a text into sentences, and pairs them with those of its translation."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex
from sentencex import segment

from comprehension.engine.abbreviations import LEADING, NUMBERED
from comprehension.engine.tokens import tokenise
from language.lexicon import in_english_letters

_ENDS_A_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}…:][\p{Quotation_Mark})\s]*$")
_SHORTEST_WRAPPED_LINE = 50
# Matched at a break between sentences, it shows that break to be false.
_AFTER_ABBREVIATION = regex.compile(rf"(?<=\b{LEADING}\s*)|(?<=\b{NUMBERED}\s*)\d")

# How many sentences of each side make one pair, and how often.
_SHAPES = {
    (1, 1): 0.89,
    **dict.fromkeys([(1, 2), (2, 1)], 0.04),
    **dict.fromkeys([(1, 0), (0, 1), (2, 2)], 0.005),
    **dict.fromkeys([(1, 3), (3, 1)], 0.003),
}
_VARIANCE_A_CHARACTER = 3
_SHARED_CUE, _LONE_PARAGRAPH = 1.5, 2
_PATHS_KEPT = 12


class Passage(NamedTuple):
    tokens: list[str]
    starts_paragraph: bool


class Paired(NamedTuple):
    foreign: list[str]
    english: list[str]  # Empty if the translation leaves it out.
    starts_paragraph: bool
    is_sure: bool


def split_sentences(text: str, language: str) -> list[Passage]:
    passages = []
    for paragraph in _paragraphs(text):
        sentences = filter(None, map(tokenise, _sentences(paragraph, language)))
        passages += [Passage(tokens, n == 0) for n, tokens in enumerate(sentences)]
    return passages


def pair_up(foreign: Sequence[Passage], english: Sequence[Passage]) -> list[Paired]:
    """Every token of both is kept, in order. English that translates nothing joins a neighbour."""
    path = _likeliest_path(foreign, english)
    # Foreign sentence 0 takes any English before it, and a pair takes what follows it.
    starts = [(i, j if i else 0) for (i, j), (after, _) in pairwise(path) if after > i]
    spans = list(pairwise([*starts, path[-1]]))
    odd = [(start, end) for start, end in spans if (start[0] + 1, start[1] + 1) != end]
    # Beside an odd pair, the break may belong a sentence away, unless both texts break there too.
    loose = {
        (i, j)
        for span in odd
        for i, j in span
        if i < len(foreign) and j < len(english)
        if not (foreign[i].starts_paragraph and english[j].starts_paragraph)
    }
    return [
        Paired(
            joined(foreign[i:end]),
            joined(english[j:last]),
            foreign[i].starts_paragraph,
            (end - i, last - j) == (1, 1) and loose.isdisjoint([(i, j), (end, last)]),
        )
        for (i, j), (end, last) in spans
    ]


def halves(foreign: list[str], english: list[str]) -> list[tuple[list[str], list[str]]]:
    """Cuts a pair near its middle, at punctuation if there is any. It has two foreign tokens."""
    i = _cut_near(foreign, 0.5)
    j = _cut_near(english, i / len(foreign))
    return [(foreign[:i], english[:j]), (foreign[i:], english[j:])]


def _cut_near(tokens: list[str], share: float) -> int:
    def distance(cut: int) -> float:
        return abs(cut / len(tokens) - share) - 0.2 * (tokens[cut - 1] in ",;:.!?–—，。")

    return min(range(1, len(tokens)), key=distance, default=len(tokens))


def _sentences(paragraph: str, language: str) -> list[str]:
    """sentencex breaks after any abbreviation that it does not know."""
    sentences: list[list[str]] = []
    for piece in filter(None, map(str.strip, segment(language.split("-")[0], paragraph))):
        if sentences and _continues(sentences[-1], piece):
            sentences[-1].append(piece)
        else:
            sentences.append([piece])
    return [" ".join(pieces) for pieces in sentences]


def _continues(pieces: Sequence[str], piece: str) -> bool:
    # A small letter says nothing in a text that is written without capitals.
    if piece[0].islower() and not pieces[0][0].islower():
        return True
    return bool(_AFTER_ABBREVIATION.match(pieces[-1] + piece[0], len(pieces[-1])))


def _paragraphs(text: str) -> Iterator[str]:
    """A line ends a paragraph, unless it was broken only to fit a page."""
    lines, paragraph = [line.strip() for line in text.splitlines()], []
    for line, following in pairwise([*lines, ""]):
        paragraph.append(line)
        is_full = len(line) >= _SHORTEST_WRAPPED_LINE and not _ENDS_A_SENTENCE.search(line[-20:])
        if not (line and following and (is_full or following[0].islower())):
            yield " ".join(paragraph)
            paragraph = []


def joined(passages: Sequence[Passage]) -> list[str]:
    return [token for passage in passages for token in passage.tokens]


def _likeliest_path(
    foreign: Sequence[Passage], english: Sequence[Passage]
) -> list[tuple[int, int]]:
    """After Gale and Church (1993): by length, and here by paragraphs and shared spellings too."""
    left, right = _runs(foreign), _runs(english)
    ratio = _length(english) / _length(foreign)

    def cost(i: int, j: int, shape: tuple[int, int]) -> float:
        if 0 in shape:
            return 2 - math.log(_SHAPES[shape])
        (length, cues, breaks), (other, other_cues, other_breaks) = (
            left[i, shape[0]],
            right[j, shape[1]],
        )
        deviation = abs(other - ratio * length) / math.sqrt(
            _VARIANCE_A_CHARACTER * (other + ratio * length) / 2
        )
        starts_alone = foreign[i].starts_paragraph != english[j].starts_paragraph
        return (
            deviation**2 / 2
            - math.log(_SHAPES[shape])
            - _SHARED_CUE * len(cues & other_cues)
            + _LONE_PARAGRAPH * (starts_alone + breaks + other_breaks)
        )

    # By sentences used so far: the cost of reaching each pair of positions, and from where.
    goal = len(foreign), len(english)
    reached: list[dict[tuple[int, int], tuple[float, tuple[int, int]]]]
    reached = [{} for _ in range(sum(goal) + 1)]
    reached[0][0, 0] = 0, (0, 0)
    for places in reached:
        for i, j in heapq.nsmallest(_PATHS_KEPT, places, key=places.__getitem__):
            for shape in _SHAPES:
                to = i + shape[0], j + shape[1]
                if to[0] <= goal[0] and to[1] <= goal[1]:
                    way = places[i, j][0] + cost(i, j, shape), (i, j)
                    reached[sum(to)][to] = min(way, reached[sum(to)].get(to, way))
    path = [goal]
    while path[-1] != (0, 0):
        path.append(reached[sum(path[-1])][path[-1]][1])
    return path[::-1]


def _runs(passages: Sequence[Passage]) -> dict[tuple[int, int], tuple[int, set[str], int]]:
    """By start and count: the length, the cues, and the paragraph breaks inside."""
    cues = [set(filter(None, map(_cue, passage.tokens))) for passage in passages]
    return {
        (start, count): (
            _length(passages[start : start + count]),
            set().union(*cues[start : start + count]),
            sum(passage.starts_paragraph for passage in passages[start + 1 : start + count]),
        )
        for start in range(len(passages))
        for count in (1, 2, 3)
    }


def _cue(token: str) -> str:
    """What a translation tends to keep: numbers, questions, and how names and cognates begin."""
    if token.isdigit() or token in "?!":
        return token
    start = in_english_letters(token)[:4]
    return start if len(start) == 4 else ""


def _length(passages: Sequence[Passage]) -> int:
    return sum(len(token) + 1 for token in joined(passages))
