"""Lays a mixed page out as paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from comprehension.engine.mixing import mixed
from comprehension.models import Sentence
from comprehension.models.reading import Reading

_QUOTES = frozenset('"„“”«»')
_OPENING, _CLOSING = frozenset("([¿¡"), frozenset(".,;:!?)]…%")


class Span(NamedTuple):
    text: str
    follows_space: bool
    # Only a foreign phrase has these: how a click names it, and its meaning once it is clicked.
    word: str = ""
    meaning: str = ""


def paragraphs(reading: Reading, sentences: Sequence[Sentence]) -> list[list[Span]]:
    clicked = set(reading.clicks.values_list("place", "token"))
    found: list[list[Span]] = []
    for place, (sentence, (*_, kept)) in enumerate(zip(sentences, reading.plan, strict=True)):
        if sentence.starts_paragraph or not found:
            found.append([])
        first, *rest = _spans(sentence, place, kept, clicked)
        found[-1] += [first._replace(text=first.text[:1].upper() + first.text[1:]), *rest]
    return [list(_spaced(spans)) for spans in found]


def meaning_of(sentence: Sentence, number: int) -> str:
    return " ".join(sentence.bitext.english[j] for j in sentence.bitext.phrases[number].english)


def _spans(
    sentence: Sentence, place: int, kept: list[int], clicked: set[tuple[int, int]]
) -> Iterator[Span]:
    if not kept:  # Also one that has no links, or no translation yet.
        yield from (Span(text, True) for text in (sentence.english or sentence.foreign).split())
        return
    phrases = sentence.bitext.phrases
    number_of = {token: number for number in kept for token in phrases[number].foreign}
    pieces = mixed(sentence.bitext, kept)
    for number, run in groupby(pieces, lambda piece: number_of.get(piece.token)):
        words = [piece.text for piece in run]
        if number is None:
            yield from (Span(word, True) for word in words)
        else:
            box = phrases[number].boxes[0]
            meaning = meaning_of(sentence, number) if (place, box) in clicked else ""
            yield Span(" ".join(words), True, f"{place}-{box}", meaning)


def _spaced(spans: list[Span]) -> Iterator[Span]:
    """Links need spaces around punctuation, and readers do not."""
    is_quoting, was_opening = False, True
    for span in spans:
        is_quote = span.text in _QUOTES
        closes = is_quoting if is_quote else set(span.text) <= _CLOSING
        yield span._replace(follows_space=not (closes or was_opening))
        is_quoting ^= is_quote
        was_opening = span.text in _OPENING or (is_quote and is_quoting)
