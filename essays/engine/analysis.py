"""Parses and encodes an essay: the slow step, done once and cached by callers."""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import islice
from sys import intern
from typing import Any, Self

import numpy as np

from essays.engine.parsing import Parse, normalise, parse
from essays.engine.probing import probe_training
from essays.engine.probing.encoding import PRECISION, Encoding, encoding_of
from essays.engine.probing.insertions import insertion_in
from language import parser, text_encoder
from language.pretrained import encoder_name
from language.threads import map_in_threads

# Raise it with any change to what `analyse` returns, so that cached analyses lapse.
_FORMAT = 2
_ESSAYS_PER_BATCH = 32
_MOST_INSERTIONS = 2


@dataclass(frozen=True)
class Analysis(Parse):
    encoding: Encoding = field(compare=False)
    left_out: tuple[str, ...] = ()  # Passages taken for padding. `text` is without them.

    def to_bytes(self) -> bytes:
        arrays = [(part.shape, b64encode(part.tobytes()).decode()) for part in self.encoding]
        content = [version(), _columns(self), arrays, self.left_out]
        return zlib.compress(json.dumps(content, separators=(",", ":")).encode())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError for damaged data, or data from another version of the analysis."""
        try:
            stored_version, *content = json.loads(zlib.decompress(data))
        except zlib.error as error:
            raise ValueError("This is not a stored analysis.") from error
        if stored_version != version():
            raise ValueError(f"The stored analysis is version {stored_version}, not {version()}.")
        columns, arrays, left_out = content
        # Interned, a corpus holds each word and tag once.
        for name in ("tokens", "lemmas", "tags", "labels"):
            columns[name] = tuple(map(intern, columns[name]))
        for name in ("offsets", "sentences", "paragraphs"):
            columns[name] = tuple(map(tuple, columns[name]))
        columns["heads"] = tuple(columns["heads"])
        parts = (np.frombuffer(b64decode(text), PRECISION).reshape(shape) for shape, text in arrays)
        return cls(**columns, encoding=Encoding(*parts), left_out=tuple(left_out))


def version() -> str:
    return f"{_FORMAT}/{parser.VERSION}/{encoding_version()}"


def encoding_version() -> str:
    return f"{encoder_name()}/probes-{probe_training.VERSION}"


def analysis_key(text: str) -> str:
    """A cache key, shared by texts that have the same analysis."""
    return hashlib.sha256(f"{version()}\n{normalise(text)}".encode()).hexdigest()


def analyse(texts: Iterable[str]) -> Iterator[Analysis]:
    """Yield each text's analysis in order. Pass what `padding.trim` leaves of an essay.

    If only the encoder can tell that a passage is padding, the essay is read again without it.
    """
    remaining = iter(texts)
    while batch := analyse_whole(islice(remaining, _ESSAYS_PER_BATCH)):
        for _ in range(_MOST_INSERTIONS):
            found = {row: insertion_in(a, a.encoding.insertions) for row, a in enumerate(batch)}
            cuts = {row: _cut(batch[row].text, *span) for row, span in found.items() if span}
            again = analyse_whole(rest for rest, _ in cuts.values())
            for (row, (_, passage)), analysis in zip(cuts.items(), again, strict=True):
                batch[row] = replace(analysis, left_out=(*batch[row].left_out, passage))
        yield from batch


def analyse_whole(texts: Iterable[str]) -> list[Analysis]:
    if not (parses := list(parse(texts))):
        return []
    probes = probe_training.probes_for(text_encoder.fingerprint())
    encodings = map_in_threads(partial(encoding_of, probes=probes), parses)
    return [Analysis(**_columns(p), encoding=e) for p, e in zip(parses, encodings, strict=True)]


def _cut(text: str, start: int, end: int) -> tuple[str, str]:
    return text[:start] + text[end:], text[start:end]


def _columns(parsed: Parse) -> dict[str, Any]:
    return {column.name: getattr(parsed, column.name) for column in fields(Parse)}
