"""Marks a row's guesses as the game would have, and finds where they left the HIT."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from comprehension.engine.bitext import Bitext
from comprehension.engine.feedback import Feedback
from comprehension.engine.game import MarkedGuess, Round, mark_guesses
from comprehension.engine.macaronic import Clue, MacaronicSentence, Piece
from comprehension.engine.rubric import Earnings
from comprehension.engine.tokens import format_links
from comprehension.exchange.rows import RoundRow, boxes_in, typed_in
from language.lexicon import words_in


def marked(
    sentence: MacaronicSentence, rounds: Sequence[RoundRow], earnings: Earnings
) -> Iterator[Round]:
    """It advances `sentence`. No rule of the game binds them, since another may have its own."""
    for played in rounds:
        shown = _shown(played, sentence)
        guesses = _guesses(played, sentence.bitext, earnings)
        clues = [Clue(**clue) for clue in played.get("clues", [])]
        right = {g.token: g.normal for g in guesses if g.feedback is Feedback.CORRECT}
        _follow(sentence, right, clues)
        yield Round(shown, guesses, clues)


def give_away_the_rest(sentence: MacaronicSentence) -> None:
    """A finished HIT has no boxes."""
    while boxes := sentence.boxes:
        sentence.click(boxes[0])


def _follow(sentence: MacaronicSentence, right: Mapping[int, str], clues: Sequence[Clue]) -> None:
    bitext = sentence.bitext
    sentence.solved |= {token: word for token, word in right.items() if token in sentence.boxes}
    for clue in clues:
        for box in sentence.boxes:
            number = bitext.phrase_of[box]
            if " ".join(bitext.foreign[i] for i in bitext.phrases[number].foreign) != clue.foreign:
                continue
            if clue.kind == "translation":
                while number not in sentence.translated:
                    sentence.click(box)
                break
            if number in sentence.movable:
                sentence.click(box)
                break


def _shown(played: RoundRow, sentence: MacaronicSentence) -> list[Piece]:
    if "shown" in played:
        return [Piece(**piece) for piece in played["shown"]]
    boxes = boxes_in(played)
    plain = replace(MacaronicSentence.start(sentence.bitext), solved=sentence.solved)
    return [
        Piece("box", piece.text, piece.token)
        if piece.token in boxes
        else piece._replace(kind="foreign" if piece.kind == "box" else piece.kind)
        for piece in plain.pieces()
    ]


def _guesses(played: RoundRow, bitext: Bitext, earnings: Earnings) -> list[MarkedGuess]:
    boxes, typed = boxes_in(played), typed_in(played)
    linked = {token: typed.get(token, "") for token in boxes if token in bitext.boxes}
    found = {guess.token: guess for guess in mark_guesses(bitext, linked, earnings)}
    for guess in played["guesses"]:
        if (token := guess["token"]) not in linked:
            # As in rescoring, a word with no link keeps the reference that it was asked by.
            english = guess["reference"].split()
            links = format_links((0, j) for j, word in enumerate(english) if words_in(word))
            alone = Bitext(bitext.foreign[token], guess["reference"], links)
            [mark] = mark_guesses(alone, {0: guess["text"]}, Earnings())
            points = earnings.pay(token, max(mark.points, 0))
            found[token] = replace(mark, token=token, points=points)
    return [found[token] for token in boxes]
