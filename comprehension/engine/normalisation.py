"""Reduces what a learner typed to one vocabulary entry (section 3.5)."""

from rapidfuzz.distance import Levenshtein

from language.lexicon import dictionary, fold, nearest_word, words_in

BLANK = "<BLANK>"
COPY = "<COPY>"


def normalise(guess: str, foreign: str, reference: str) -> str:
    words = words_in(guess)
    if not words:
        return BLANK
    # A right guess keeps the word that made it right, so that its normal form is right too.
    if right := matching_words(guess, reference):
        return max(right, key=len)
    word, source = max(words, key=len), fold(foreign)
    if word in dictionary():
        return word
    if Levenshtein.distance(word, source) < 0.2 * max(len(word), len(source)):
        return COPY
    return nearest_word(word, max_edits=2) or BLANK


def matching_words(guess: str, reference: str) -> list[str]:
    """The words of the guess that are also words of the reference."""
    answers = words_in(reference)
    return [word for word in words_in(guess) if word in answers]
