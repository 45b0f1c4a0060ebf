"""Feedback and points for a set of guesses (sections 3.3 and 3.4)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from comprehension.engine.attempts import CLOSE_SIMILARITY, Kind, attempt_at
from comprehension.engine.bitext import Bitext
from comprehension.engine.feedback import Feedback
from language.lexicon import distinct_words, words_in
from language.spelling import american, is_common

FULL_POINTS = 10


class Verdict(NamedTuple):
    feedback: Feedback
    points: float


class Earnings:
    """What each foreign token has earned in one HIT. Penalties are no part of it."""

    def __init__(self, paid: Iterable[tuple[int, float]] = ()) -> None:
        self._earned: dict[int, float] = defaultdict(float)
        for token, points in paid:
            self.record(token, points)

    def __getitem__(self, token: int) -> float:
        return self._earned[token]

    def record(self, token: int, points: float) -> None:
        self._earned[token] = round(self[token] + max(points, 0), 2)

    def pay(self, token: int, worth: float) -> float:
        """A guess earns only what it adds to the word's best so far."""
        # Rescoring may find a word right in an earlier round. It would not have been asked again.
        is_penalty = worth < 0 and self[token] < FULL_POINTS
        points = worth if is_penalty else round(max(worth - self[token], 0), 2)
        self.record(token, points)
        return points


def judge(bitext: Bitext, guesses: Mapping[int, str]) -> dict[int, Verdict]:
    """Mark the guess at each foreign token."""
    words = {token: tuple(words_in(guess)) for token, guess in guesses.items()}
    times_guessed = Counter(words.values())
    in_sentence = distinct_words(" ".join(bitext.foreign + bitext.english))

    def is_nonsense(word: str) -> bool:
        return not (word in in_sentence or is_common(word) or is_common(american(word)))

    def verdict(token: int) -> Verdict:
        if not words[token]:
            return Verdict(Feedback.BLANK, 0)
        attempt = attempt_at(bitext, token, guesses[token])
        if attempt.kind is Kind.RIGHT:
            return Verdict(Feedback.CORRECT, FULL_POINTS)
        if attempt.kind in (Kind.LIST, Kind.PART):
            return Verdict(Feedback.WRONG, 0)
        if times_guessed[words[token]] > 1 or any(map(is_nonsense, attempt.words)):
            return Verdict(Feedback.WRONG, -1)
        if attempt.similarity < CLOSE_SIMILARITY:
            is_far_off = attempt.similarity < 0 and not attempt.had_typo
            return Verdict(Feedback.WRONG, -1 if is_far_off else 0)
        return Verdict(Feedback.CLOSE, round(FULL_POINTS * attempt.similarity, 2))

    return {token: verdict(token) for token in guesses}
