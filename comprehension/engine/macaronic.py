"""A half-translated sentence, and the clues that change it (sections 3.1 and 3.2)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Literal, NamedTuple

from comprehension.engine.bitext import Bitext, Phrase
from language.lexicon import words_in

PieceKind = Literal["box", "solved", "foreign", "english"]
ClueKind = Literal["translation", "reordering"]


class Piece(NamedTuple):
    """One displayed token. It never holds a reference that is still to be guessed."""

    # "box": foreign, to be guessed. "solved": foreign, with the right guess kept under it.
    # "foreign": unlinked, so it has no box. "english": identical, or translated by a clue.
    kind: PieceKind
    text: str
    token: int
    answer: str = ""


class Clue(NamedTuple):
    kind: ClueKind
    foreign: str
    english: str = ""


@dataclass
class MacaronicSentence:
    bitext: Bitext
    order: list[int]
    translated: set[int] = field(default_factory=set)
    movable: set[int] = field(default_factory=set)
    solved: dict[int, str] = field(default_factory=dict)

    @classmethod
    def start(cls, bitext: Bitext) -> "MacaronicSentence":
        return cls(bitext, list(range(len(bitext.foreign))), movable=_out_of_order(bitext))

    @classmethod
    def resume(cls, bitext: Bitext, state: dict[str, Any]) -> "MacaronicSentence":
        order, solved = list(state["order"]), dict(state["solved"])
        return cls(bitext, order, set(state["translated"]), set(state["movable"]), solved)

    def state(self) -> dict[str, Any]:
        return {
            "order": self.order,
            "translated": sorted(self.translated),
            "movable": sorted(self.movable),
            "solved": sorted(self.solved.items()),
        }

    def carried_to(self, bitext: Bitext) -> "MacaronicSentence":
        """The same progress under other links. What has been told stays told."""
        old = self.bitext
        if bitext.foreign != old.foreign:
            return self.start(bitext)
        solved = {token: word for token, word in self.solved.items() if token in bitext.boxes}
        if [p.foreign for p in bitext.phrases] == [p.foreign for p in old.phrases]:
            return replace(self, bitext=bitext, solved=solved)
        told, moved = (
            {token for number in numbers for token in old.phrases[number].foreign}
            for numbers in (self.translated, _out_of_order(old) - self.movable)
        )
        carried = replace(self.start(bitext), solved=solved)
        for number, phrase in enumerate(bitext.phrases):
            if number in carried.movable and (told | moved).intersection(phrase.boxes):
                carried._move(number)
            if told.intersection(phrase.boxes):
                carried.translated.add(number)
        return carried

    @property
    def boxes(self) -> list[int]:
        """The foreign tokens still to be guessed. The HIT is complete when there are none."""
        return [
            token
            for token in self.bitext.boxes
            if token not in self.solved and self.bitext.phrase_of[token] not in self.translated
        ]

    def pieces(self) -> list[Piece]:
        bitext, boxes = self.bitext, self.boxes
        pieces: list[Piece] = []
        written = set()
        for token in self.order:
            number, text = bitext.phrase_of.get(token), bitext.foreign[token]
            if number in self.translated:
                if number not in written:
                    written.add(number)
                    english = bitext.phrases[number].english
                    pieces += [Piece("english", bitext.english[j], token) for j in english]
            elif token in boxes:
                pieces.append(Piece("box", text, token))
            elif token in self.solved:
                pieces.append(Piece("solved", text, token, self.solved[token]))
            elif token in bitext.identical or not words_in(text):
                pieces.append(Piece("english", text, token))
            else:
                pieces.append(Piece("foreign", text, token))
        return pieces

    def reveal_clues(self, frequency: Callable[[str], float], random: Random) -> list[Clue]:
        """Click on a third of the foreign words. Frequent words are likelier to be clicked."""
        clues = []
        for _ in range(max(1, round(len(self.boxes) / 3))):
            if boxes := self.boxes:
                weights = [frequency(self.bitext.foreign[token]) for token in boxes]
                clues.append(self.click(random.choices(boxes, weights)[0]))
        return clues

    def click(self, token: int) -> Clue:
        """Move the token's phrase if it is out of English order, and otherwise translate it."""
        number = self.bitext.phrase_of[token]
        phrase = self.bitext.phrases[number]
        foreign = " ".join(self.bitext.foreign[i] for i in phrase.foreign)
        if number in self.movable and self._move(number):
            return Clue("reordering", foreign)
        self.translated.add(number)
        english = " ".join(self.bitext.english[j] for j in phrase.english)
        return Clue("translation", foreign, english)

    def _move(self, number: int) -> bool:
        """False if the phrase turns out to be in its place already."""
        self.movable.remove(number)
        before, self.order = self.order, self._order_after_moving(number)
        return self.order != before

    def _order_after_moving(self, number: int) -> list[int]:
        """Put the phrase straight after the settled phrases that precede it in English."""
        phrase_of = self.bitext.phrase_of
        others = [token for token in self.order if phrase_of.get(token) != number]
        place = max(
            (
                position + 1
                for position, token in enumerate(others)
                if phrase_of.get(token, number) < number and phrase_of[token] not in self.movable
            ),
            default=0,
        )
        return others[:place] + self.bitext.phrases[number].foreign + others[place:]


def _out_of_order(bitext: Bitext) -> set[int]:
    """The fewest phrases to move for English order. A phrase in several parts always moves."""

    def is_whole(phrase: Phrase) -> bool:
        between = range(phrase.foreign[0], phrase.foreign[-1])
        others = (bitext.phrases[bitext.phrase_of[i]] for i in between if i in bitext.phrase_of)
        return all(other is phrase or not other.boxes for other in others)

    # The heaviest increasing run stays. Phrases with no box cannot be clicked, so weigh most.
    runs: list[tuple[int, list[int]]] = [(0, [-1])]
    for number, phrase in sorted(enumerate(bitext.phrases), key=lambda pair: pair[1].foreign):
        if is_whole(phrase):
            weight, run = max(
                (entry for entry in runs if entry[1][-1] < number), key=lambda entry: entry[0]
            )
            runs.append((weight + (1 if phrase.boxes else 2), [*run, number]))
    return set(range(len(bitext.phrases))) - set(max(runs, key=lambda entry: entry[0])[1])
