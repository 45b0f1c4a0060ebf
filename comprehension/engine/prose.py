"""Puts tokens together again. Links need spaces around punctuation, and readers do not."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import regex

_CLOSING = regex.compile(r"[.,;:!?…%°\p{Pe}]+")
_OPENING = regex.compile(r"[¿¡$£\p{Ps}]")  # With „ and ‚.
_ENDING = regex.compile(r"[.!?…]+")
_ABBREVIATED = regex.compile(r"\p{L}\.$")
# Tables that other tools have tokenised part "do n't" and "l' eau".
_SUFFIX = regex.compile(r"n['’]t|['’](?:s|m|d|re|ve|ll)", regex.IGNORECASE)
_PREFIX = regex.compile(r"(?:[cdjlmnst]|qu)['’]", regex.IGNORECASE)
_UNSPACED = regex.compile(r"[/\p{Han}、。，：；！？]")
_APOSTROPHE = "’"
_DOUBLE_QUOTES, _SINGLE_QUOTES = frozenset('"„“”«»'), frozenset("'‚‘’‹›")


def prose(tokens: Iterable[str]) -> str:
    listed = list(filter(None, with_single_stops(list(tokens))))
    return "".join(
        " " * has_space + token
        for token, has_space in zip(listed, spaces_before(listed), strict=True)
    )


def as_written(spaced: str) -> str:
    return prose(spaced.split())


def with_single_stops(tokens: Sequence[str]) -> list[str]:
    """The full stop of a last "a.m." also ends the sentence, whose own becomes empty."""
    return [
        "" if token == "." and _ABBREVIATED.search(before) else token
        for before, token in pairwise(["", *tokens])
    ]


def spaces_before(tokens: Sequence[str]) -> list[bool]:
    """For each token of one sentence."""
    opens = _quotes(tokens, _DOUBLE_QUOTES) | _quotes(tokens, _SINGLE_QUOTES)
    spaces, is_joined = [], True
    for place, token in enumerate(tokens):
        closes = opens.get(place) is False or _CLOSING.fullmatch(token) or _SUFFIX.fullmatch(token)
        spaces.append(not (is_joined or closes or _UNSPACED.fullmatch(token)))
        is_joined = opens.get(place) or any(
            pattern.fullmatch(token) for pattern in (_OPENING, _PREFIX, _UNSPACED)
        )
    return spaces


def _quotes(tokens: Sequence[str], marks: frozenset[str]) -> dict[int, bool]:
    """Whether each opens. Its shape does not say: “ closes in German, and opens in English."""
    places = [place for place, token in enumerate(tokens) if token in marks]
    opens, is_open = {}, False
    for n, place in enumerate(places):
        mark, later = tokens[place], places[n + 1 : n + 2]
        is_apostrophe = mark == _APOSTROPHE or (mark == "'" and mark not in tokens[place + 1 :])
        # A quotation from an earlier sentence ends as in: must go , " he said
        is_attributed = n == 0 and _parts_clauses(tokens, place)
        is_unpaired = not any(_ends_speech(tokens, other) for other in later)
        begins_pair = (len(places) - n) % 2 == 0 and tokens[place + 1][:1].isupper()
        is_final = _ends_speech(tokens, place) and not begins_pair
        closes = is_apostrophe or is_final or (is_attributed and is_unpaired)
        is_open = place == 0 or bool(_OPENING.fullmatch(mark)) or not (is_open or closes)
        opens[place] = is_open
    return opens


def _ends_speech(tokens: Sequence[str], place: int) -> bool:
    is_last = place + 1 == len(tokens)
    return is_last or bool(_ENDING.match(tokens[place - 1]) or _CLOSING.match(tokens[place + 1]))


def _parts_clauses(tokens: Sequence[str], place: int) -> bool:
    return tokens[place - 1] == "," and "".join(tokens[place + 1 : place + 2]).islower()
