"""Turns an essay into tokens, tags and a parse."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from sys import intern
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from language import parser
from language.accents import normal_form

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ESSAYS_PER_BATCH = 32
_PARAGRAPHS_PER_BATCH = 64
_PARAGRAPH_BREAK = "\n\n"
_PLAIN_QUOTES = str.maketrans(dict.fromkeys("‘’‚‛´`ʼ", "'") | dict.fromkeys("“”„‟", '"'))
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_WRAPPED_LINE = re.compile(r"(?<=[\w,])\n(?=[a-z])")
_SENTENCE_END = re.compile(r"[.!?]['\")]*$")
# The tokeniser's time is quadratic in a run of punctuation: minutes, for a key held down.
_UNBROKEN_RUN = re.compile(r"\S{100}(?=\S)")

Span = tuple[int, int]
Reading = TypeVar("Reading")


@dataclass(frozen=True)
class Parse:
    """A parsed essay. Every span is a start and an exclusive end."""

    text: str  # As `normalise` returns it.
    tokens: tuple[str, ...]
    lemmas: tuple[str, ...]  # Lower case.
    tags: tuple[str, ...]  # Penn Treebank.
    heads: tuple[int, ...]  # Indices into `tokens`. A sentence's root is its own head.
    labels: tuple[str, ...]  # Each token's grammatical relation to its head.
    offsets: tuple[Span, ...]  # Each token's characters in `text`.
    sentences: tuple[Span, ...]  # Spans of tokens.
    paragraphs: tuple[Span, ...]  # Spans of tokens.

    @cached_property
    def written_sentences(self) -> list[Span]:
        """Spans of characters, as the writer ended them. The parser also splits run-ons."""
        paragraph_starts = {start for start, _ in self.paragraphs}
        spans: list[Span] = []
        for first, stop in self.sentences:
            start, end = self.offsets[first][0], self.offsets[stop - 1][1]
            if first in paragraph_starts or _SENTENCE_END.search(self.text, *spans[-1]):
                spans.append((start, end))
            else:
                spans[-1] = (spans[-1][0], end)
        return spans

    @property
    def sentence_first_tokens(self) -> np.ndarray:
        """The index of each written sentence's first token."""
        starts = [start for start, _ in self.written_sentences]
        return np.searchsorted([start for start, _ in self.offsets], starts)

    @property
    def paragraph_starts(self) -> list[int]:
        """Each paragraph's first character."""
        return [self.offsets[first][0] for first, _ in self.paragraphs]

    @property
    def sentence_texts(self) -> list[str]:
        return [self.text[start:end] for start, end in self.written_sentences]

    def read(self, reader: Callable[[Self], Reading]) -> Reading:
        """`reader(self)`, worked out once: a training job tests, fits and scores the same essays.

        The result is shared, so it must not be changed.
        """
        if reader not in self._readings:
            self._readings[reader] = reader(self)
        return self._readings[reader]

    @cached_property
    def _readings(self) -> dict[Callable[..., Any], Any]:
        return {}


def normalise(text: str) -> str:
    """The text without the differences that come from the editor it was typed in.

    A line break starts a paragraph, unless it falls in mid-sentence before a small letter.
    """
    # Quotes go first because NFKC would split an acute accent used as an apostrophe.
    plain = normal_form("NFKC", _INVISIBLE.sub("", text).translate(_PLAIN_QUOTES))
    plain = _UNBROKEN_RUN.sub(r"\g<0> ", plain)
    lines = "\n".join(" ".join(line.split()) for line in plain.splitlines())
    return _PARAGRAPH_BREAK.join(filter(None, _WRAPPED_LINE.sub(" ", lines).split("\n")))


def parse(texts: Iterable[str]) -> Iterator[Parse]:
    """Yield each text's parse in order."""
    remaining = map(_paragraphs, texts)
    while batch := list(islice(remaining, _ESSAYS_PER_BATCH)):
        # Parsing paragraphs apart keeps a title or a greeting out of the next sentence.
        parsed = parser.parser().pipe(
            (paragraph for essay in batch for paragraph in essay), batch_size=_PARAGRAPHS_PER_BATCH
        )
        for essay in batch:
            yield _assemble(essay, islice(parsed, len(essay)))


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in normalise(text).split(_PARAGRAPH_BREAK) if paragraph]


def _assemble(paragraphs: Sequence[str], docs: Iterable["Doc"]) -> Parse:
    columns: dict[str, Any] = {field.name: [] for field in fields(Parse) if field.name != "text"}
    character = 0
    for paragraph, doc in zip(paragraphs, docs, strict=True):
        first = len(columns["tokens"])
        for token in doc:
            start = character + token.idx
            columns["tokens"].append(intern(token.text))
            columns["lemmas"].append(intern(token.lemma_.lower()))
            columns["tags"].append(intern(token.tag_))
            columns["heads"].append(first + token.head.i)
            columns["labels"].append(intern(token.dep_))
            columns["offsets"].append((start, start + len(token)))
        columns["sentences"] += [(first + s.start, first + s.end) for s in doc.sents]
        columns["paragraphs"].append((first, first + len(doc)))
        character += len(paragraph) + len(_PARAGRAPH_BREAK)
    text = _PARAGRAPH_BREAK.join(paragraphs)
    return Parse(text, **{name: tuple(column) for name, column in columns.items()})
