"""Spaces a sentence into the tokens that links count, and keeps links through an edit."""

from collections.abc import Container, Iterable, Sequence
from difflib import SequenceMatcher

import regex

from comprehension.engine.abbreviations import LEADING, NUMBERED, OTHER
from comprehension.engine.bitext import Link
from language.accents import normal_form

_LETTER = r"[[\p{L}\p{M}\p{N}]--\p{Han}]"
_TOKEN = regex.compile(
    rf"""\p{{L}}\.(?:\ ?\p{{L}}\.)+                       # z.B., z. B.
    | (?-x:{LEADING}|{OTHER})(?!\.\.) | {NUMBERED}(?=\ \d)   # ca., usw., No. 5
    | (?:\d\d?|\p{{Lu}})\.(?=\ \w)                           # 3. Mai, J. Meier
    | (?<!\S)-\d+(?:[.,]\d+)*                                # -5
    | {_LETTER}+(?:(?:['’·-]|(?<=\d)[.,:](?=\d)){_LETTER}+)*  # geht's, E-Mail, 3,50
      (?:\.(?=\ \p{{Ll}}|[,;])|-(?=,?\ ))?                   # tägl. um, Ein- und Ausgang
    | \.{{2,}} | (?=\S)\X""",
    regex.VERBOSE | regex.V1,
)
# Not the joiners, with which Persian and Hindi spell.
_INVISIBLE = regex.compile(r"[[\p{Cc}\p{Cf}\p{Cs}]--[\s\u200c\u200d]]", regex.V1)
_MOST_WORDS_REPLACED = 3


def tokenise(sentence: str) -> list[str]:
    """Words whole, and punctuation apart. Chinese characters count one by one."""
    visible = normal_form("NFC", _INVISIBLE.sub("", sentence))
    return [token.replace(" ", "") for token in _TOKEN.findall(" ".join(visible.split()))]


def format_links(links: Iterable[Link]) -> str:
    return " ".join(f"{i}-{j}" for i, j in sorted(set(links)))


def successors(old: Sequence[str], new: Sequence[str]) -> list[list[int]]:
    """For each old token, the new ones that it became: itself, or the few that took its place."""
    old, new = [token.casefold() for token in old], [token.casefold() for token in new]
    became: list[list[int]] = [[] for _ in old]
    changes = []
    for kind, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind == "equal":
            became[start:end] = [[j] for j in range(first, last)]
        else:
            changes.append((range(start, end), range(first, last)))
    added = [j for _, put in changes for j in put]
    for i in (i for taken, _ in changes for i in taken):
        if moved := [j for j in added if new[j] == old[i]][:1]:
            became[i] = moved
            added.remove(moved[0])
    for taken, put in changes:
        gone, come = [i for i in taken if not became[i]], [j for j in put if j in added]
        if len(gone) == len(come) <= _MOST_WORDS_REPLACED:
            for i, j in zip(gone, come, strict=True):
                became[i] = [j]
        elif len(gone) * len(come) <= _MOST_WORDS_REPLACED:
            for i in gone:
                became[i] = come
    return became


def additions(became: Sequence[Sequence[int]], count: int) -> set[int]:
    """Those of the `count` new tokens that are not simply an old one, or its one replacement."""
    return set(range(count)) - {new[0] for new in became if len(new) == 1}


def with_additions_linked(
    own: Sequence[Link], found: Iterable[Link], foreign: Container[int], english: Container[int]
) -> set[Link]:
    """The added tokens take the `found` links. Every other token keeps its `own`."""
    inherited = {(i, j) for i, j in own if i in foreign or j in english}
    links = (set(own) - inherited) | {(i, j) for i, j in found if i in foreign or j in english}
    left, right = {i for i, _ in links}, {j for _, j in links}
    # A phrase that replaced a word keeps that word's link, if nothing better was found.
    return links | {(i, j) for i, j in inherited if i not in left and j not in right}
