"""A foreign sentence, its translation, and the phrases that their word links form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from language.lexicon import words_in

MAX_TOKENS = 80

Link = tuple[int, int]


class BadSentence(ValueError):
    """The sentence or its links cannot be used. The message says why."""


@dataclass
class Phrase:
    """A connected group of links: the least that a clue can translate or move."""

    foreign: list[int]
    english: list[int]
    # The reference for each of its foreign words. It leaves out the unlinked neighbours that
    # travel with the phrase.
    reference: str
    boxes: list[int] = field(default_factory=list)


class Bitext:
    def __init__(
        self,
        foreign: str,
        english: str,
        links: str,
        synonyms: Mapping[int, Sequence[str]] | None = None,
    ) -> None:
        self.synonyms = synonyms or {}
        self.foreign, self.english = foreign.split(), english.split()
        if max(len(self.foreign), len(self.english)) > MAX_TOKENS:
            raise BadSentence(f"A sentence may have at most {MAX_TOKENS} words.")
        self.links = pairs = [
            (i, j)
            for i, j in self._parse(links)
            # Aligners link words to commas. Nobody can guess that.
            if bool(words_in(self.foreign[i])) == bool(words_in(self.english[j]))
        ]
        self.identical = {
            i for i, j in pairs if words_in(self.foreign[i]) == words_in(self.english[j])
        }
        self.phrases = [
            Phrase(
                foreign=sorted(left),
                english=sorted(right),
                reference=" ".join(self.english[j] for j in sorted(right)),
                boxes=[i for i in sorted(left - self.identical) if _has_letter(self.foreign[i])],
            )
            for left, right in sorted(_connected_groups(pairs), key=lambda group: min(group[1]))
        ]
        self.boxes = sorted(i for phrase in self.phrases for i in phrase.boxes)
        if hosts := [phrase for phrase in self.phrases if phrase.boxes]:
            _attach_unlinked(self.foreign, {i for i, _ in pairs}, [h.foreign for h in hosts])
            _attach_unlinked(self.english, {j for _, j in pairs}, [h.english for h in hosts])
        # Phrases are numbered in English order.
        self.phrase_of = {i: n for n, phrase in enumerate(self.phrases) for i in phrase.foreign}

    def reference(self, token: int) -> str:
        return self.phrases[self.phrase_of[token]].reference

    def references(self) -> dict[int, str]:
        return {token: self.reference(token) for token in self.boxes}

    def _parse(self, links: str) -> list[Link]:
        pairs = []
        for link in links.split():
            if not (match := re.fullmatch(r"(\d{1,4})-(\d{1,4})", link)):
                raise BadSentence(f"The link “{link[:20]}” should look like 2-3.")
            i, j = int(match[1]), int(match[2])
            if i >= len(self.foreign) or j >= len(self.english):
                raise BadSentence(
                    f"The link {link} points past the end: the sentence has {len(self.foreign)} "
                    f"space-separated tokens and its translation {len(self.english)}, "
                    "counted from 0."
                )
            pairs.append((i, j))
        return pairs


def _has_letter(token: str) -> bool:
    return any(character.isalpha() for character in token)


def _connected_groups(links: Iterable[Link]) -> list[tuple[set[int], set[int]]]:
    groups: list[tuple[set[int], set[int]]] = []
    for i, j in links:
        left, right, apart = {i}, {j}, []
        for group in groups:
            if i in group[0] or j in group[1]:
                left |= group[0]
                right |= group[1]
            else:
                apart.append(group)
        groups = [*apart, (left, right)]
    return groups


def _attach_unlinked(tokens: list[str], linked: set[int], hosts: list[list[int]]) -> None:
    """Add each unlinked word to the nearest host; articles lean forwards, so ties go right."""
    host_of = {token: host for host in hosts for token in host}
    for token in (n for n, text in enumerate(tokens) if n not in linked and words_in(text)):
        host = host_of[min(host_of, key=lambda other: (abs(other - token), -other))]
        host.append(token)
        host.sort()
