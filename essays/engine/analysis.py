"""Parses and encodes an essay: the slow step, done once and cached by callers."""

import hashlib
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import islice
from sys import intern
from typing import Any, Self

import numpy as np

from essays.engine import probe_training
from essays.engine.encoding import PRECISION, Encoding, encoding_of
from essays.engine.parsing import Parse, normalise, parse
from language import parser, text_encoder
from language.pretrained import encoder_name
from language.threads import map_in_threads

# Raise it with any change to `normalise`, `Parse` or `Encoding`, so that cached analyses lapse.
_FORMAT = 2
_ESSAYS_PER_BATCH = 32


@dataclass(frozen=True)
class Analysis(Parse):
    encoding: Encoding = field(compare=False)

    def to_bytes(self) -> bytes:
        arrays = [(part.shape, b64encode(part.tobytes()).decode()) for part in self.encoding]
        content = [version(), _columns(self), arrays]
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
        columns, arrays = content
        # Interned, a corpus holds each word and tag once.
        for name in ("tokens", "lemmas", "tags", "labels"):
            columns[name] = tuple(map(intern, columns[name]))
        for name in ("offsets", "sentences", "paragraphs"):
            columns[name] = tuple(map(tuple, columns[name]))
        columns["heads"] = tuple(columns["heads"])
        parts = (np.frombuffer(b64decode(text), PRECISION).reshape(shape) for shape, text in arrays)
        return cls(**columns, encoding=Encoding(*parts))


def version() -> str:
    return f"{_FORMAT}/{parser.VERSION}/{encoding_version()}"


def encoding_version() -> str:
    return f"{encoder_name()}/probes-{probe_training.VERSION}"


def analysis_key(text: str) -> str:
    """A cache key, shared by texts that have the same analysis."""
    return hashlib.sha256(f"{version()}\n{normalise(text)}".encode()).hexdigest()


def analyse(texts: Iterable[str]) -> Iterator[Analysis]:
    """Yield each text's analysis in order. Pass what `padding.trim` leaves of an essay."""
    parses = parse(texts)
    while batch := list(islice(parses, _ESSAYS_PER_BATCH)):
        probes = probe_training.probes_for(text_encoder.fingerprint())
        encodings = list(map_in_threads(partial(encoding_of, probes=probes), batch))
        for parsed, encoding in zip(batch, encodings, strict=True):
            yield Analysis(**_columns(parsed), encoding=encoding)


def _columns(parsed: Parse) -> dict[str, Any]:
    return {column.name: getattr(parsed, column.name) for column in fields(Parse)}
