"""Takes padding out of an essay before it is analysed, so that it cannot raise a score."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from essays.engine.gaming import filler, repeats
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.pieces import Break, Cut, Pieces
from essays.engine.parsing import normalise
from essays.engine.size import why_too_long

# One cut can uncover another. The bound keeps the time linear for a text built to go on for ever.
_MAX_PASSES = 20
# Honest writers go as far as "sooooo" and "......". `normalise` puts spaces into long runs.
_HELD_KEY = re.compile(r"([^\s\d])\1\1\1\1\1\1\1+(?: \1+(?!\S))*")
_KEYSTROKES_PER_WORD = 8


class Removal(NamedTuple):
    kind: Flag
    words: int
    copies: int  # Of a repetition: how often the text had had it, this time included.
    is_clean: bool  # It lay between sentences, so what remains is probably the essay as written.


@dataclass(frozen=True)
class Trimmed:
    original: str
    prompt: str
    text: str  # Normalised, without padding.
    removals: tuple[Removal, ...] = ()


def trim(text: str, prompt: str = "") -> Trimmed:
    """Raises ValueError for a text that is too long."""
    if problem := why_too_long(text):
        raise ValueError(problem)
    kept, removals = normalise(text), []
    for _ in range(_MAX_PASSES):
        shorter, removed = _release_keys(kept) or _cut(kept, prompt_pieces(prompt))
        if not removed:
            break
        kept = normalise(shorter)
        removals += removed
    return Trimmed(text, prompt, kept, tuple(removals))


@lru_cache(maxsize=64)
def prompt_pieces(prompt: str) -> Pieces:
    return Pieces(normalise(prompt))


def _release_keys(text: str) -> tuple[str, list[Removal]] | None:
    removals = []

    def released(run: re.Match[str]) -> str:
        removals.append(Removal(Flag.REPEATED, len(run[0]) // _KEYSTROKES_PER_WORD, 1, True))
        ends_a_word = text[run.start() - 1 : run.start()].isalnum()
        begins_a_word = run[1].isalpha() and text[run.end() : run.end() + 1].isalpha()
        return run[1] if ends_a_word or begins_a_word else ""

    shorter = _HELD_KEY.sub(released, text)
    return (shorter, removals) if removals else None


def _cut(text: str, prompt: Pieces) -> tuple[str, list[Removal]]:
    if not text:
        return text, []
    pieces = Pieces(text)
    # Those that know best where their padding ends go first.
    cuts = (
        filler.not_english(pieces)
        or repeats.held_down(pieces)
        or repeats.copied_sentences(pieces, prompt)
        or repeats.copied_passages(pieces, prompt)
        or repeats.altered_passages(pieces)
        or filler.piled_connectives(pieces)
        or filler.lists_and_jumbles(pieces)
    )
    return pieces.without(cuts), [_removal(pieces, cut) for cut in cuts]


def _removal(pieces: Pieces, cut: Cut) -> Removal:
    words = int(pieces.sizes[cut.start : cut.end].sum())
    is_clean = bool(pieces.weaker_break(cut.start, cut.end) >= Break.SENTENCE)
    return Removal(cut.kind, words, cut.copies, is_clean)
