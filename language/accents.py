"""Normalising takes time quadratic in the accents piled on one letter: minutes, for one essay."""

import unicodedata
from typing import Literal

import regex

# Unicode's UAX #15 puts the bound of real text at 30.
_PILE = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")


def normal_form(form: Literal["NFC", "NFKC"], text: str) -> str:
    """As `unicodedata.normalize`, but a letter keeps no more than 30 accents."""
    if text.isascii():
        return text
    return unicodedata.normalize(form, _PILE.sub(r"\1", text))
