"""Reads tables of guesses at single words."""

from pathlib import Path

from comprehension.engine.game import MAX_GUESS_LENGTH
from comprehension.engine.word_guesses import GAP, WordGuess
from comprehension.models import MAX_SENTENCE_LENGTH
from lms.tables import Row, read_table

_LONGEST = {
    "foreign": MAX_GUESS_LENGTH,
    "learner": 255,
    "reference": MAX_SENTENCE_LENGTH,
    "guess": MAX_SENTENCE_LENGTH,
    "ipa": MAX_SENTENCE_LENGTH,
    "context": MAX_SENTENCE_LENGTH,
}


def read_guesses(path: Path, *, with_guesses: bool) -> list[WordGuess]:
    columns = ["foreign", "guess"] if with_guesses else ["foreign"]
    return [_word_guess(row) for row in read_table(path, columns)]


def _word_guess(row: Row) -> WordGuess:
    row.required("foreign")
    for column, limit in _LONGEST.items():
        if len(row[column]) > limit:
            raise row.error(f"“{column}” may have at most {limit:,} characters.")
    if row["context"] and len(GAP.findall(row["context"])) != 1:
        raise row.error("The context must have one ___ where the word stands.")
    return WordGuess(**{column: row[column] for column in _LONGEST})
