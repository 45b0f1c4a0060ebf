"""Reduces what a learner typed to one vocabulary entry (section 3.5).

This is the paper's rule, by which files of guesses are read. The game's is in `attempts`.
"""

from rapidfuzz.distance import Levenshtein

from language.lexicon import bare, dictionary, nearest_word, words_in

BLANK = "<BLANK>"
COPY = "<COPY>"


def normalise(guess: str, foreign: str, reference: str) -> str:
    words = words_in(guess)
    if not words:
        return BLANK
    # A right guess keeps the word that made it right, so that its normal form is right too.
    if right := matching_words(guess, reference):
        return max(right, key=len)
    if _is_word_list(guess, reference):
        words = [word for word in words if word not in words_in(reference)] or [""]
    word, source = max(words, key=len), bare(foreign)
    if word in dictionary():
        return word
    if Levenshtein.distance(word, source) < 0.2 * max(len(word), len(source)):
        return COPY
    # Two edits would turn any two characters into a word.
    return nearest_word(word, max_edits=min(2, max(len(word) - 1, 0))) or BLANK


def _is_word_list(guess: str, reference: str) -> bool:
    """Any word of a guess can make it right, so a long list of words must not count."""
    return len(words_in(guess)) > len(words_in(reference)) + 2


def matching_words(guess: str, reference: str) -> list[str]:
    """The words of the guess that are also words of the reference."""
    answers = [] if _is_word_list(guess, reference) else words_in(reference)
    return [word for word in words_in(guess) if word in answers]
