"""Lays a HIT out for its page. Nothing here holds an answer that is still to be guessed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from comprehension.engine.attempts import Kind, interpret
from comprehension.engine.bitext import Bitext
from comprehension.engine.macaronic import Clue, MacaronicSentence, Piece
from comprehension.engine.prose import prose, spaces_before, with_single_stops
from comprehension.engine.rubric import Earnings, Feedback
from comprehension.models import Guess
from language.lexicon import words_in

_SYMBOL_AND_WORD = {
    Feedback.CORRECT: ("✓", "right"),
    Feedback.CLOSE: ("≈", "close"),
    Feedback.WRONG: ("✗", "wrong"),
}
_WHY_NOTHING = {Kind.LIST: "One answer, not a list", Kind.PART: "Only a small part of it"}


@dataclass(frozen=True)
class Try:
    guess: Guess
    text: str  # With a typo mended.
    symbol: str
    word: str
    note: str
    # Why its points are fewer than it is worth, when the word had earned some already.
    tally: str

    @property
    def points(self) -> str:
        """With their sign. Empty if they round to nothing."""
        whole = int(abs(self.guess.points) + 0.5)
        return f"{'+' if self.guess.points > 0 else '-'}{whole}" if whole else ""


@dataclass
class Cell:
    """A word with all that goes under it, or a phrase that a clue has translated."""

    kind: str  # A piece's kind, or "translated".
    token: int
    text: str
    before: str = ""  # The punctuation that clings to it.
    after: str = ""
    under: str = ""  # The answer to a solved word, or what a translated phrase was.
    typed: str = ""
    tries: list[Try] = field(default_factory=list)
    just_moved: bool = False
    just_translated: bool = False


def tries_at(bitext: Bitext, guesses: Iterable[Guess]) -> list[Try]:
    tries, earnings = [], Earnings()
    for guess in guesses:
        if guess.feedback != Feedback.BLANK:
            tries.append(_try(bitext, guess, earnings[guess.token]))
            earnings.record(guess.token, guess.points)
    return tries


def cells(
    sentence: MacaronicSentence,
    tries: Sequence[Try],
    last_clues: Sequence[Clue],
    typed: dict[int, str],
) -> list[Cell]:
    bitext, by_word = sentence.bitext, defaultdict(list)
    for tried in tries:
        # The teacher may since have put another word in that place.
        by_word[tried.guess.token, tried.guess.foreign].append(tried)
    clued = {(clue.kind, clue.foreign) for clue in last_clues}
    changed = sentence.translated | (MacaronicSentence.start(bitext).movable - sentence.movable)

    found: list[Cell] = []
    for token, run in groupby(_opening_marks_first(sentence), key=lambda piece: piece.token):
        pieces, own = list(run), by_word[token, bitext.foreign[token]]
        cell = Cell(pieces[0].kind, token, prose(piece.text for piece in pieces), tries=own)
        if cell.kind == "solved":
            cell.tries = [tried for tried in own if tried.guess.feedback == Feedback.CORRECT][:1]
            cell.under = cell.tries[0].text if cell.tries else pieces[0].answer
        elif all(typed.get(token, "").strip() != tried.guess.typed for tried in own):
            cell.typed = typed.get(token, "")
        if (number := bitext.phrase_of.get(token)) in changed:
            tokens = bitext.phrases[number].foreign
            foreign = " ".join(bitext.foreign[i] for i in tokens)
            cell.just_moved = ("reordering", foreign) in clued
            if number in sentence.translated:
                cell.kind, cell.under = "translated", foreign
                cell.just_translated = ("translation", foreign) in clued
                cell.tries = [tried for i in tokens for tried in by_word[i, bitext.foreign[i]][-1:]]
        found.append(cell)
    return _punctuated(found)


def _opening_marks_first(sentence: MacaronicSentence) -> list[Piece]:
    """A phrase that a clue moves to the front stays inside the quotation."""
    first_word = next((i for i, text in enumerate(sentence.bitext.foreign) if words_in(text)), 0)
    return sorted(sentence.pieces(), key=lambda piece: piece.token >= first_word)


def _punctuated(cells: list[Cell]) -> list[Cell]:
    """A comma or a quotation mark must not wrap to a line of its own."""
    texts = [cell.text for cell in cells]
    spaces, texts = [*spaces_before(texts), True], with_single_stops(texts)
    found: list[Cell] = []
    waiting = ""
    for place, cell in enumerate(cells):
        cell.text = texts[place]
        is_mark = not (words_in(cell.text) or cell.under)
        if is_mark and found and not (waiting or spaces[place]):
            found[-1].after += cell.text
        elif is_mark and not spaces[place + 1]:
            waiting += cell.text
        else:
            cell.before, waiting = waiting, ""
            found.append(cell)
    return found


def _try(bitext: Bitext, guess: Guess, earned: float) -> Try:
    text, note = guess.typed, ""
    if guess.points >= 0:  # Nonsense is slow to interpret, and there is nothing to say of it.
        answers = (guess.reference, *bitext.synonyms.get(guess.token, ()))
        attempt = interpret(guess.typed, guess.foreign, answers)
        if guess.feedback == Feedback.WRONG:
            note = _WHY_NOTHING.get(attempt.kind, "")
        elif attempt.had_typo:
            text, note = " ".join(attempt.words), f"You typed “{guess.typed}”"
    return Try(
        guess, text, *_SYMBOL_AND_WORD[Feedback(guess.feedback)], note, _tally(guess, earned)
    )


def _tally(guess: Guess, earned: float) -> str:
    if guess.feedback == Feedback.WRONG or not earned:
        return ""
    if not guess.points:
        return "No better than before"
    return f"{earned + guess.points:.0f} in all for this word"
