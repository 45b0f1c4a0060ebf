"""The encoder's states, gathered by an essay's tokens and sentences."""

from typing import NamedTuple

import numpy as np

from essays.engine.parsing import Parse
from language.text_encoder import encode

_OPENING_TOKENS = 3


class States(NamedTuple):
    mean: np.ndarray
    tokens: np.ndarray  # A row for each token of the parse: the state of its first piece.
    # A row for each written sentence.
    sentences: np.ndarray
    openings: np.ndarray
    endings: np.ndarray


def states_of(parse: Parse) -> States:
    starts, pieces = encode(parse.text)
    if not len(pieces):
        return States(pieces.sum(axis=0), pieces, pieces, pieces, pieces)

    def pieces_at(characters: list[int]) -> np.ndarray:
        return (np.searchsorted(starts, characters, side="right") - 1).clip(min=0)

    firsts = pieces_at([start for start, _ in parse.written_sentences])
    lasts = pieces_at([end - 1 for _, end in parse.written_sentences])
    sentences = [pieces[first : last + 1] for first, last in zip(firsts, lasts, strict=True)]
    return States(
        mean=pieces.mean(axis=0),
        tokens=pieces[pieces_at([start for start, _ in parse.offsets])],
        sentences=np.array([sentence.mean(axis=0) for sentence in sentences]),
        openings=np.array([sentence[:_OPENING_TOKENS].mean(axis=0) for sentence in sentences]),
        endings=pieces[lasts],
    )
