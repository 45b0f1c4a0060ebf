"""Finds what an essay has said already, or has taken from its prompt."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from essays.engine.gaming.flag import Flag
from essays.engine.gaming.pieces import Break, Cut, Pieces, runs
from essays.engine.parsing import Span

_LONGEST_HELD_PHRASE = 8
_HELD_WORD_COPIES = 4  # "Very, very, very" is honest.
_HELD_PHRASE_COPIES = 3

# Evidence of copying is the words that two sentences share, less a cost for each that differs.
_MOST_CHANGES = 2
_CHANGE_COST = 3
_COPY_EVIDENCE = 6
_HABITUAL_COPIES = 3  # From here on a short sentence is padding too, if it is more than a name.
_HABIT_WORDS = 3
_CANDIDATES_PER_WORD = 8  # Keeps the search linear.
# Two letters in one script may open and close alike.
_FORMULA = re.compile(r"\b(?:dear|yours|regards|wishes|thanks?|forward to|hope to|hesitate)\b")
_GREETINGS = frozenset({"dear", "hi", "hello"})

_SHINGLE = 4
_SENTENCE_WORDS = 7
_PASSAGE_WORDS = 35  # Honest writers restate a thesis at almost this length.
_PROMPT_PASSAGE_WORDS = 20
_ALTERED_PASSAGE_WORDS = 45
_ALTERED_GAP = _SHINGLE + _MOST_CHANGES
_OVERSHOOT = 3  # Words by which a match may run on past the copy, by chance.


class _Match(NamedTuple):
    source: int  # A sentence. The prompt's count back from -1.
    evidence: int
    copies: int


def held_down(pieces: Pieces) -> list[Cut]:
    """A word or phrase many times in a row."""
    words = _first_positions(pieces.words)
    for period in range(1, _LONGEST_HELD_PHRASE + 1):
        copies = _HELD_WORD_COPIES if period == 1 else _HELD_PHRASE_COPIES
        if found := runs(words[period:] == words[:-period], (copies - 1) * period):
            return [_held(pieces, start, end + period, period) for start, end in found]
    return []


def _held(pieces: Pieces, start: int, end: int, period: int) -> Cut:
    copies = (end - start) // period
    if pieces.breaks[start + period] < Break.SENTENCE:
        if pieces.breaks[start] >= Break.SENTENCE and pieces.breaks[end] >= Break.CAPITAL:
            return Cut(Flag.REPEATED, start, end, copies)  # No sentence needs a copy of it.
        if pieces.pauses[end - 1]:
            return Cut(Flag.REPEATED, start, end - period, copies)  # The last has the stop.
    return Cut(Flag.REPEATED, start + period, start + copies * period, copies)


def copied_sentences(pieces: Pieces, prompt: Pieces) -> list[Cut]:
    """Sentences with the words of earlier ones, in any order and but for a word or two."""
    spans = pieces.sentences()
    sentences = [pieces.words[start:end] for start, end in spans]
    given = [prompt.words[start:end] for start, end in prompt.sentences()]
    matches = list(_matches([*given, *sentences], -len(given)))[len(given) :]
    cuts = []
    # Neighbours vouch for one another: a copied passage has short sentences too.
    for _, group in groupby(enumerate(matches), lambda item: item[1] is None):
        run = {index: match for index, match in group if match}
        is_copy = sum(match.evidence for match in run.values()) >= _COPY_EVIDENCE
        sources = sorted({match.source for match in run.values()})
        if is_copy and _is_preface(pieces, [spans[i] for i in run], sources, spans):
            return [Cut(Flag.REPEATED, 0, spans[sources[-1]][1], 2)]
        for index, match in run.items():
            if is_copy or (match.copies >= _HABITUAL_COPIES and match.evidence >= _HABIT_WORDS):
                start, end = spans[index]
                start += _sign_off(
                    pieces, spans[index], (given if match.source < 0 else sentences)[match.source]
                )
                kind = Flag.PROMPT_COPY if match.source < 0 else Flag.REPEATED
                cuts.append(Cut(kind, start, end, match.copies))
    return cuts


def _sign_off(pieces: Pieces, span: Span, source: tuple[str, ...]) -> int:
    """The words before an exact copy that was typed straight after a name with no full stop."""
    start, end = span
    copy = end - len(source)
    is_exact = copy > start and pieces.words[copy:end] == source
    is_glued = is_exact and pieces.capitals[copy] and not pieces.pauses[copy - 1]
    return copy - start if is_glued and pieces.breaks[start] == Break.PARAGRAPH else 0


def _is_preface(
    pieces: Pieces, later: Sequence[Span], sources: Sequence[int], spans: Sequence[Span]
) -> bool:
    """Is the copy the earlier one: above the greeting, or a paragraph taken from within another?"""
    if sources != list(range(len(sources))) or sources[-1] + 1 == len(spans):
        return False
    (start, _), (_, end), after = later[0], later[-1], spans[sources[-1]][1]
    if pieces.words[after] in _GREETINGS and pieces.words[0] not in _GREETINGS:
        return True
    return (
        pieces.breaks[after] == Break.PARAGRAPH
        and pieces.weaker_break(start, end) < Break.PARAGRAPH
        and after < start
        and end < len(pieces)
    )


def _matches(sentences: Sequence[tuple[str, ...]], first: int) -> Iterator[_Match | None]:
    bags: dict[int, frozenset[str]] = {}
    having: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_CANDIDATES_PER_WORD))
    first_with: dict[frozenset[str], int] = {}
    copies: Counter[int] = Counter()
    for index, words in enumerate(sentences, first):
        bag = frozenset(words)
        # If two sentences differ by two words, their three longest have one in common.
        keys = sorted(sorted(bag), key=len)[-_MOST_CHANGES - 1 :]
        changes, source = 0, first_with.get(bag)
        if source is None:
            candidates = {other for key in keys for other in having[key]}
            changes, source = min(
                ((max(len(bag), len(bags[i])) - len(bag & bags[i]), i) for i in candidates),
                default=(0, None),
            )
        shared = len(bag) - changes
        if source is None or changes > min(_MOST_CHANGES, shared / 2):
            yield None
        else:
            copies[source] += 1
            is_formula = copies[source] == 1 and _FORMULA.search(" ".join(words))
            evidence = (
                0 if is_formula and source >= 0 else len(words) - (1 + _CHANGE_COST) * changes
            )
            yield _Match(source, max(evidence, 0), copies[source] + (source >= 0))
            if evidence >= _COPY_EVIDENCE:
                continue
        bags[index] = bag
        first_with.setdefault(bag, index)
        for key in keys:
            having[key].append(index)


def copied_passages(pieces: Pieces, prompt: Pieces) -> list[Cut]:
    """Exact copies that full stops do not mark off."""
    offset = len(prompt)
    sources = _first_occurrences((*prompt.words, *pieces.words))[offset:] - offset
    cuts: list[Cut] = []
    for start, end in runs(sources < np.arange(len(sources)), _SENTENCE_WORDS - _SHINGLE + 1):
        # The middle of a match is the part least likely to have come up elsewhere as well.
        middle = (start + end) // 2
        shift = middle - int(sources[middle])
        start, end = _snapped(pieces, max(start, cuts[-1].end if cuts else 0), end + _SHINGLE - 1)
        if sources[middle] < 0:
            kind, source, shift, long = (
                Flag.PROMPT_COPY,
                prompt,
                shift - offset,
                _PROMPT_PASSAGE_WORDS,
            )
        else:
            kind, source, long = Flag.REPEATED, pieces, _PASSAGE_WORDS
        if end - start >= long or _is_whole_sentence(pieces, (start, end), source, shift):
            cuts.append(Cut(kind, start, end, 2))
    return cuts


def altered_passages(pieces: Pieces) -> list[Cut]:
    """Long copies with a word changed here and there, whatever has become of their full stops."""
    shifts = np.arange(len(pieces) - _SHINGLE + 1) - _first_occurrences(pieces.words)
    chains: list[list[int]] = []
    for position in np.flatnonzero(shifts).tolist():
        if chains and position - chains[-1][-1] <= _ALTERED_GAP:
            if abs(shifts[position] - shifts[chains[-1][-1]]) <= _MOST_CHANGES:
                chains[-1].append(position)
                continue
            if len(chains[-1]) >= _SHINGLE:
                continue  # A stock phrase within the copy, first used somewhere else.
        chains.append([position])
    return [
        Cut(Flag.REPEATED, *_snapped(pieces, chain[0], chain[-1] + _SHINGLE), 2)
        for chain in chains
        if chain[-1] + _SHINGLE - chain[0] >= _ALTERED_PASSAGE_WORDS
    ]


def _snapped(pieces: Pieces, start: int, end: int) -> Span:
    if end - start < _SENTENCE_WORDS:
        return start, end
    return (
        start + int(pieces.breaks[start : start + _OVERSHOOT + 1].argmax()),
        end - int(pieces.breaks[end - _OVERSHOOT : end + 1][::-1].argmax()),
    )


def _is_whole_sentence(pieces: Pieces, span: Span, source: Pieces, shift: int) -> bool:
    start, end = span
    words = pieces.words[start:end]
    return (
        len(words) >= _SENTENCE_WORDS
        and start >= shift
        and words == source.words[start - shift : end - shift]
        and pieces.weaker_break(start, end) >= Break.CAPITAL
        and source.breaks[start - shift] >= Break.SENTENCE
        and (source.breaks[end - shift] >= Break.SENTENCE or end - shift == start)
        and not _FORMULA.search(" ".join(words))
    )


def _first_occurrences(words: Sequence[str]) -> np.ndarray:
    """For each run of `_SHINGLE` words, where it first came up."""
    shingles = zip(*(words[start:] for start in range(_SHINGLE)), strict=False)
    return _first_positions(shingles)


def _first_positions(items: Iterable[Hashable]) -> np.ndarray:
    first: dict[Hashable, int] = {}
    return np.fromiter(map(first.setdefault, items, count()), int)


def echoed_shares(pieces: Pieces, prompt: Pieces) -> tuple[float, float]:
    """The shares of the words that lie in phrases from the prompt, and from earlier in the text."""
    sources = _first_occurrences((*prompt.words, *pieces.words))[len(prompt) :] - len(prompt)

    def share(starts: np.ndarray) -> float:
        covered = np.convolve(starts, np.ones(_SHINGLE)) if starts.any() else ()
        return np.count_nonzero(covered) / max(len(pieces), 1)

    return share(sources < 0), share((sources >= 0) & (sources < np.arange(len(sources))))
