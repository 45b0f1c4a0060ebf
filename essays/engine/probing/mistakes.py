"""Finds and names the mistakes in a text by comparing it with its correction."""

from enum import IntEnum

import numpy as np
from rapidfuzz.distance import Levenshtein

from essays.engine.error_rate import is_well_spelt
from essays.engine.parsing import Parse

CORRECT = -1


class Mistake(IntEnum):
    SPELLING = 0
    PUNCTUATION = 1  # With capitals.
    SMALL_WORD = 2  # An article or a preposition.
    WORD_FORM = 3  # Tense, agreement or number.
    WORDING = 4


_SMALL_WORDS = {"DT", "IN", "TO", "RP"}


def mistakes_in(written: Parse, corrected: Parse) -> np.ndarray:
    """For each written token, its `Mistake` or `CORRECT`. A gap counts against what follows it."""
    found = np.full(len(written.tokens), CORRECT)
    for edit in Levenshtein.editops(written.tokens, corrected.tokens):
        sides = [] if edit.tag == "insert" else [(written, edit.src_pos)]
        sides += [] if edit.tag == "delete" else [(corrected, edit.dest_pos)]
        found[min(edit.src_pos, len(found) - 1)] = _kind(sides)
    return found


def _kind(sides: list[tuple[Parse, int]]) -> Mistake:
    words = [parse.tokens[index].lower() for parse, index in sides]
    replaced = len(sides) == 2
    if not any(map(str.isalnum, "".join(words))) or (replaced and words[0] == words[1]):
        return Mistake.PUNCTUATION
    if words[0].isalpha() and not is_well_spelt(words[0]):
        return Mistake.SPELLING
    if all(parse.tags[index] in _SMALL_WORDS for parse, index in sides):
        return Mistake.SMALL_WORD
    lemmas = {parse.lemmas[index] for parse, index in sides}
    if len(lemmas) == 1 and (replaced or lemmas <= {"be", "have", "do", "will"}):
        return Mistake.WORD_FORM
    return Mistake.WORDING
