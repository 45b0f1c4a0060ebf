"""Writes a sentence with some phrases in the foreign language and the rest in English."""

from collections.abc import Collection

from comprehension.engine.bitext import Bitext
from comprehension.engine.macaronic import MacaronicSentence, Piece
from comprehension.engine.seams import closing_abbreviations
from language.lexicon import words_in

# With less than this share of foreign words, foreign order would only read as broken English.
_FOREIGN_ORDER_FROM = 2 / 3


def mixed(bitext: Bitext, kept: Collection[int]) -> list[Piece]:
    """`kept` are the numbers of the phrases that stay foreign. Their words are the boxes."""
    boxes = {token for number in kept for token in bitext.phrases[number].boxes}
    if boxes and len(boxes) >= _FOREIGN_ORDER_FROM * len(bitext.boxes):
        return _in_foreign_order(bitext, kept)
    return _in_english_order(bitext, kept, boxes)


def _in_foreign_order(bitext: Bitext, kept: Collection[int]) -> list[Piece]:
    translated = {n for n, p in enumerate(bitext.phrases) if p.boxes and n not in kept}
    pieces = MacaronicSentence(bitext, list(range(len(bitext.foreign))), translated).pieces()
    counterparts = {i: phrase.english for phrase in bitext.phrases for i in phrase.foreign}
    stops = [
        Piece("english", ".", i)
        for i in closing_abbreviations(bitext.foreign, bitext.english, counterparts)
        if bitext.phrase_of.get(i) in translated
    ]
    return sorted(pieces + stops, key=lambda piece: piece.token)


def _in_english_order(bitext: Bitext, kept: Collection[int], boxes: set[int]) -> list[Piece]:
    counterparts = {j: phrase.foreign for phrase in bitext.phrases for j in phrase.english}
    stops = set(closing_abbreviations(bitext.english, bitext.foreign, counterparts))
    replaced = {j: bitext.phrases[n] for n in kept for j in bitext.phrases[n].english}
    pieces = []
    for j, text in enumerate(bitext.english):
        if (phrase := replaced.get(j)) is None:
            pieces.append(Piece("english", text, -1))
        elif j == _first_linked(bitext, phrase.english, phrase.reference):
            pieces += [
                Piece("box" if i in boxes else "foreign", bitext.foreign[i], i)
                for i in phrase.foreign
            ]
        if phrase and j in stops:
            pieces.append(Piece("english", ".", -1))
    return pieces


def _first_linked(bitext: Bitext, tokens: list[int], reference: str) -> int:
    """An unlinked word may travel with the phrase from far off, and must not set its place."""
    linked = set(words_in(reference))
    return next((j for j in tokens if linked & set(words_in(bitext.english[j]))), tokens[0])
