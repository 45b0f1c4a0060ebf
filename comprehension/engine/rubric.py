"""Feedback and points for a set of guesses (sections 3.3 and 3.4)."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from comprehension.engine.bitext import Bitext
from comprehension.engine.normalisation import is_word_list, matching_words
from language.lexicon import dictionary, words_in
from language.vectors import best_similarity

FULL_POINTS = 10
CLOSE_SIMILARITY = 0.4
COMMON_WORDS = 20_000


class Feedback(StrEnum):
    CORRECT = "correct"  # Green.
    CLOSE = "close"  # Yellow.
    WRONG = "wrong"  # Red.
    BLANK = "blank"


class Verdict(NamedTuple):
    feedback: Feedback
    points: float


def judge(bitext: Bitext, guesses: Mapping[int, str]) -> dict[int, Verdict]:
    """Mark the guess at each foreign token."""
    words = {token: tuple(words_in(guess)) for token, guess in guesses.items()}
    times_guessed = Counter(words.values())
    in_sentence = set(words_in(" ".join(bitext.foreign + bitext.english)))

    def is_nonsense(word: str) -> bool:
        return word not in in_sentence and dictionary().get(word, COMMON_WORDS) >= COMMON_WORDS

    def verdict(token: int) -> Verdict:
        guess, reference = words[token], bitext.reference(token)
        if not guess:
            return Verdict(Feedback.BLANK, 0)
        if matching_words(guesses[token], reference):
            return Verdict(Feedback.CORRECT, FULL_POINTS)
        if is_word_list(guesses[token], reference):
            return Verdict(Feedback.WRONG, 0)
        if times_guessed[guess] > 1 or any(map(is_nonsense, guess)):
            return Verdict(Feedback.WRONG, -1)
        similarity = best_similarity(guess, words_in(reference))
        if similarity < CLOSE_SIMILARITY:
            return Verdict(Feedback.WRONG, -1 if similarity < 0 else 0)
        return Verdict(Feedback.CLOSE, round(FULL_POINTS * similarity, 2))

    return {token: verdict(token) for token in guesses}
