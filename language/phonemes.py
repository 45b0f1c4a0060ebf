"""How alike two English phonemes sound, from where and how they are made."""

import math

import numpy as np

from language.pronunciation import SYMBOL

# Height from 0 to 3, backness from 0 to 2, and rounding. A diphthong lies between its ends.
_VOWELS = {
    "AA": (0, 1.5, 0), "AE": (0, 0.5, 0), "AH": (1, 1, 0), "AO": (1, 2, 1), "AW": (0.5, 1.7, 0.5),
    "AY": (0.7, 0.5, 0), "EH": (1, 0, 0), "ER": (1.2, 1, 0), "EY": (1.7, 0, 0), "IH": (2.3, 0.3, 0),
    "IY": (3, 0, 0), "OW": (1.6, 2, 1), "OY": (1.5, 1.4, 0.6), "UH": (2.3, 1.7, 1), "UW": (3, 2, 1),
}  # fmt: skip
# From the lips to the throat.
_PLACES = ["B P M W", "F V", "TH DH", "T D S Z N L", "R SH ZH CH JH", "Y", "K G NG", "HH"]
_MANNERS = ["B P T D K G", "CH JH", "F V TH DH S Z SH ZH HH", "M N NG", "L R", "W Y"]
_VOICELESS = {"P", "T", "K", "CH", "F", "TH", "S", "SH", "HH"}
_PLACE, _MANNER = (
    {phoneme: number for number, row in enumerate(rows) for phoneme in row.split()}
    for rows in (_PLACES, _MANNERS)
)


def _likeness(one: str, other: str) -> float:
    """From -1 to 1. Vowels shift between languages, so even equal ones count for less."""
    if one in _VOWELS and other in _VOWELS:
        return 0.6 - 0.4 * math.dist(_VOWELS[one], _VOWELS[other])
    if one in _VOWELS or other in _VOWELS:
        return -1
    return (
        1
        - 0.2 * (one != other)
        - 0.2 * min(abs(_PLACE[one] - _PLACE[other]), 3)
        - 0.6 * (_MANNER[one] != _MANNER[other])
        - 0.4 * ((one in _VOICELESS) != (other in _VOICELESS))
    )


LIKENESS = np.array([[_likeness(one, other) for other in SYMBOL] for one in SYMBOL], np.float32)


def phoneme_numbers(sounds: str) -> np.ndarray:
    """The rows of LIKENESS for a string that `pronounce` gave."""
    return np.frombuffer(sounds.encode(), dtype=np.uint8) - ord(min(SYMBOL.values()))
