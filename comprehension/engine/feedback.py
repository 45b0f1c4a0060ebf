"""The colours of a guess. Apart from the rubric, so that storing one needs no word vectors."""

from enum import StrEnum


class Feedback(StrEnum):
    CORRECT = "correct"  # Green.
    CLOSE = "close"  # Yellow.
    WRONG = "wrong"  # Red.
    BLANK = "blank"
