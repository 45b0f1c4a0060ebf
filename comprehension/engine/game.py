"""One round of a HIT: guesses go in; feedback, points and clues come out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from comprehension.engine.attempts import attempt_at
from comprehension.engine.bitext import Bitext
from comprehension.engine.feedback import Feedback
from comprehension.engine.macaronic import Clue, MacaronicSentence, Piece
from comprehension.engine.rubric import Earnings, judge
from language.lexicon import frequency, words_in

MAX_GUESS_LENGTH = 100


class IllegalMove(ValueError):
    """The guesses break a rule of the game. The message is for the learner."""


@dataclass(frozen=True)
class MarkedGuess:
    token: int
    foreign: str
    reference: str
    typed: str
    normal: str
    feedback: Feedback
    points: float


@dataclass(frozen=True)
class Round:
    shown: list[Piece]
    guesses: list[MarkedGuess]
    clues: list[Clue]

    @property
    def points(self) -> float:
        return round(sum(guess.points for guess in self.guesses), 2)


def boxes_required(sentence: MacaronicSentence) -> int:
    return math.ceil(len(sentence.boxes) / 2)


def play_round(
    sentence: MacaronicSentence,
    typed: Mapping[int, str],
    language: str,
    random: Random,
    earnings: Earnings,
) -> Round:
    """Mark the guesses, keyed by foreign token, and advance `sentence` and `earnings`."""
    _check(sentence, typed)
    bitext, shown = sentence.bitext, sentence.pieces()
    texts = {p.token: typed.get(p.token, "").strip() for p in shown if p.kind == "box"}
    guesses = mark_guesses(bitext, texts, earnings)
    sentence.solved |= {g.token: g.normal for g in guesses if g.feedback is Feedback.CORRECT}
    clues = sentence.reveal_clues(lambda word: frequency(word, language), random)
    return Round(shown, guesses, clues)


def mark_guesses(bitext: Bitext, texts: Mapping[int, str], earnings: Earnings) -> list[MarkedGuess]:
    """One round's guesses, keyed by foreign token, in the order given."""
    guesses = []
    for token, (feedback, worth) in judge(bitext, texts).items():
        foreign, reference = bitext.foreign[token], bitext.reference(token)
        normal = attempt_at(bitext, token, texts[token]).normal
        mark = feedback, earnings.pay(token, worth)
        guesses.append(MarkedGuess(token, foreign, reference, texts[token], normal, *mark))
    return guesses


def _check(sentence: MacaronicSentence, typed: Mapping[int, str]) -> None:
    boxes, required = sentence.boxes, boxes_required(sentence)
    if not boxes:
        raise IllegalMove("This sentence is finished.")
    if strays := sorted(set(typed) - set(boxes)):
        raise IllegalMove(f"Word {strays[0]} has no box to fill.")
    if any(len(text) > MAX_GUESS_LENGTH for text in typed.values()):
        raise IllegalMove(f"A guess may have at most {MAX_GUESS_LENGTH} characters.")
    if sum(bool(words_in(text)) for text in typed.values()) < required:
        raise IllegalMove(
            f"Fill in at least {required} of the {len(boxes)} boxes. A wild guess is fine."
            if len(boxes) > 1
            else "Fill in the box. A wild guess is fine."
        )
