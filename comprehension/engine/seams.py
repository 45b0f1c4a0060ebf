"""Mends the full stops and capitals where the two languages of a mixed sentence meet."""

from collections.abc import Iterator, Mapping, Sequence

from language.lexicon import is_function_word, words_in

_STOPS = frozenset(".!?")


def closing_abbreviations(
    frame: Sequence[str], other: Sequence[str], counterparts: Mapping[int, Sequence[int]]
) -> Iterator[int]:
    """The tokens of `frame` whose dot also ends a sentence, as that of "at 9 a.m." may."""
    words = [place for place, token in enumerate(frame) if words_in(token)]
    for place, following in zip(words, [*words[1:], len(frame)], strict=False):
        if not frame[place].endswith(".") or _STOPS.intersection(frame[place + 1 : following]):
            continue
        if following == len(frame):
            yield place
        elif frame[following][0].isupper() and {place, following} <= counterparts.keys():
            # "Dr. Meier" looks the same, so the other language decides.
            between = other[counterparts[place][-1] : counterparts[following][0]]
            if _STOPS.intersection(between):
                yield place


def with_capitals(texts: Sequence[str], english: Sequence[str]) -> list[str]:
    """Whichever word now begins a sentence gets a capital. A "She" that no longer does loses it."""
    openers = {english[place] for place in _beginnings(english)}
    lowered = {word for word in openers - {"I", "I'm"} if is_function_word(word.lower())}
    beginnings, found = set(_beginnings(texts)), []
    for place, text in enumerate(texts):
        if place in beginnings:
            found.append(text[:1].upper() + text[1:])
        else:
            runs_on = place and (texts[place - 1] == "," or texts[place - 1][-1].isalnum())
            found.append(text.lower() if text in lowered and runs_on else text)
    return found


def _beginnings(texts: Sequence[str]) -> Iterator[int]:
    """Not after a quoted question or cry, which may run on: "Where?" she asked."""
    marks = ["."]
    for place, text in enumerate(texts):
        if not words_in(text):
            marks.append(text)
            continue
        if marks and (marks[-1] in _STOPS or (marks.count(".") == 1 and "," not in marks)):
            yield place
        marks = []
