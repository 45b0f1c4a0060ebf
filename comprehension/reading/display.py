"""Lays a mixed page out as paragraphs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from comprehension.engine.mixing import mixed
from comprehension.engine.prose import prose, spaces_before, with_single_stops
from comprehension.engine.seams import with_capitals
from comprehension.models import Sentence
from comprehension.models.reading import Reading

# Of a sentence's place on the page, and a foreign token.
_IsTold = Callable[[tuple[int, int]], bool]


class Span(NamedTuple):
    text: str
    # Only a foreign phrase has these: how a click names it, and its meaning once it is clicked.
    word: str = ""
    meaning: str = ""
    follows_space: bool = True


def paragraphs(reading: Reading, sentences: Sequence[Sentence]) -> list[list[Span]]:
    clicked = set(reading.clicks.values_list("place", "token"))
    return laid_out(sentences, [kept for *_, kept in reading.plan], clicked.__contains__)


def laid_out(
    sentences: Sequence[Sentence], plan: Sequence[list[int]], is_told: _IsTold
) -> list[list[Span]]:
    found: list[list[Span]] = []
    for place, (sentence, kept) in enumerate(zip(sentences, plan, strict=True)):
        if sentence.starts_paragraph or not found:
            found.append([])
        found[-1] += _as_sentence(
            list(_spans(sentence, place, kept, is_told)), sentence.english.split()
        )
    return found


def meaning_of(sentence: Sentence, number: int) -> str:
    return prose(sentence.bitext.english[j] for j in sentence.bitext.phrases[number].english)


def _spans(sentence: Sentence, place: int, kept: list[int], is_told: _IsTold) -> Iterator[Span]:
    if not kept:  # Also one that has no links, or no translation yet.
        yield from map(Span, (sentence.english or sentence.foreign).split())
        return
    phrases = sentence.bitext.phrases
    number_of = {token: number for number in kept for token in phrases[number].foreign}
    pieces = mixed(sentence.bitext, kept)
    for number, run in groupby(pieces, lambda piece: number_of.get(piece.token)):
        words = [piece.text for piece in run]
        if number is None:
            yield from map(Span, words)
        else:
            box = phrases[number].boxes[0]
            meaning = meaning_of(sentence, number) if is_told((place, box)) else ""
            yield Span(prose(words), f"{place}-{box}", meaning)


def _as_sentence(spans: list[Span], english: list[str]) -> Iterator[Span]:
    texts = with_capitals([span.text for span in spans], english)
    spaces = [True, *spaces_before(texts)[1:]]
    for span, text, has_space in zip(spans, with_single_stops(texts), spaces, strict=True):
        yield span._replace(text=text, follows_space=has_space)
