"""Scrambles essays, after the outlier scripts of Yannakoudakis, Briscoe & Medlock (2011).

Pieces of the text change places and what lies between them stays, so the layout gives nothing away.
A text with nothing to exchange comes back as it was.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from numpy.random import Generator

from essays.engine.parsing import Parse, Span

Scramble = Callable[[Parse, Generator], str]

_WORD = re.compile(r"\w+(?:['-]\w+)*")
_WORD_WITH_PUNCTUATION = re.compile(r"\S+")
_ATTEMPTS = 10  # At an order that differs from the original.


class _Slot(NamedTuple):
    span: Span
    word: str
    tag: str
    sentence: int
    opens_sentence: bool


def scramble_words(parse: Parse, random: Generator, *, size: int, across: bool, tidy: bool) -> str:
    """Reorders runs of `size` words, within each sentence or `across` the text.

    If `tidy`, capitals and punctuation stay in place. Otherwise they move with their words.
    """
    slots = _slots(parse, _WORD if tidy else _WORD_WITH_PUNCTUATION)
    sources: list[_Slot] = []
    for group in _grouped(slots, lambda slot: across or slot.sentence):
        runs = [group[start : start + size] for start in range(0, len(group), size)]
        sources += (slot for index in _new_order(len(runs), random) for slot in runs[index])
    words = map(_recased, sources, slots) if tidy else (slot.word for slot in sources)
    return _refilled(parse.text, [slot.span for slot in slots], words)


def swap_within_part_of_speech(parse: Parse, random: Generator, *, across: bool) -> str:
    """Reorders the words of each tag, so that the sequence of tags stays as it was."""
    slots = _slots(parse, _WORD)
    source_of: dict[_Slot, _Slot] = {}
    for group in _grouped(slots, lambda slot: (slot.tag, across or slot.sentence)):
        source_of.update(
            zip(group, (group[i] for i in _new_order(len(group), random)), strict=True)
        )
    words = (_recased(source_of[slot], slot) for slot in slots)
    return _refilled(parse.text, [slot.span for slot in slots], words)


def scramble_sentences(parse: Parse, random: Generator) -> str:
    """Reorders the sentences of the whole text. Each paragraph keeps its number of them."""
    spans = parse.written_sentences
    sentences = [parse.text[slice(*spans[index])] for index in _new_order(len(spans), random)]
    return _refilled(parse.text, spans, sentences)


def plant(parse: Parse, strays: Sequence[str], random: Generator) -> str:
    """Puts each stray sentence before one of the text's own, though not before the first."""
    text, starts = parse.text, [start for start, _ in parse.written_sentences[1:]]
    places = sorted(random.permutation(starts)[: len(strays)], reverse=True)
    for start, stray in zip(places, strays, strict=True):
        text = f"{text[:start]}{stray} {text[start:]}"
    return text


def _slots(parse: Parse, pattern: re.Pattern[str]) -> list[_Slot]:
    token_starts = [start for start, _ in parse.offsets]
    sentence_starts = [start for start, _ in parse.sentences]
    slots: list[_Slot] = []
    for match in pattern.finditer(parse.text):
        token = bisect_right(token_starts, match.start()) - 1
        sentence = bisect_right(sentence_starts, token)
        opens = not slots or slots[-1].sentence != sentence
        slots.append(_Slot(match.span(), match[0], parse.tags[token], sentence, opens))
    return slots


def _grouped(slots: Iterable[_Slot], key: Callable[[_Slot], Hashable]) -> Iterable[list[_Slot]]:
    groups = defaultdict(list)
    for slot in slots:
        groups[key(slot)].append(slot)
    return groups.values()


def _new_order(count: int, random: Generator) -> list[int]:
    order = unchanged = list(range(count))
    for _ in range(_ATTEMPTS if count > 1 else 0):
        if (order := random.permutation(count).tolist()) != unchanged:
            break
    return order


def _recased(source: _Slot, target: _Slot) -> str:
    word = source.word
    if target.opens_sentence and target.word[0].isupper():
        return word[0].upper() + word[1:]
    keeps_capital = "NNP" in source.tag or word.partition("'")[0] == "I" or word[1:2].isupper()
    return word[0].lower() + word[1:] if source.opens_sentence and not keeps_capital else word


def _refilled(text: str, spans: Sequence[Span], fillings: Iterable[str]) -> str:
    parts, position = [""], 0
    for (start, end), filling in zip(spans, fillings, strict=True):
        # Some writers leave no space after a full stop, and what now stands here may have no stop.
        gap = text[position:start] or (" " if parts[-1][-1:].isalnum() else "")
        parts += (gap, filling)
        position = end
    return "".join(parts) + text[position:]


_SCOPES = {"in sentences": False, "across the text": True}

WORD_SCRAMBLES: dict[str, Scramble] = {
    f"{unit} {scope}{', tidied' if tidy else ''}": partial(
        scramble_words, size=size, across=across, tidy=tidy
    )
    for size, unit in enumerate(("words", "bigrams", "trigrams"), start=1)
    for scope, across in _SCOPES.items()
    for tidy in (False, True)
} | {
    f"parts of speech {scope}": partial(swap_within_part_of_speech, across=across)
    for scope, across in _SCOPES.items()
}
