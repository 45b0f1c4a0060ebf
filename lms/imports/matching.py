"""Decides which learner each person in a file is. In any doubt, the teacher is asked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from lms import names
from lms.imports.directory import Directory, Known
from lms.imports.people import EMAIL, ID, NAME, TEXT, Key, Person
from lms.models.imports import Alias

NEW = "new"  # The teacher's answer for someone who is not in the course. Otherwise it is an ID.
_CALLED = {ID: "ID", EMAIL: "email", NAME: "name", TEXT: "text"}


class Grounds(IntEnum):
    NAME = 1
    KEY = 2
    REMEMBERED = 3
    CHOSEN = 4


@dataclass
class Match:
    """With no learner and no doubt, the person is new."""

    person: Person
    place: str
    learner: Known | None = None
    grounds: Grounds = Grounds.NAME
    doubt: str = ""
    candidates: list[Known] = field(default_factory=list)

    @property
    def is_stranger(self) -> bool:
        """Nobody has their name, ID or email."""
        return not self.learner and not self.candidates and self.grounds != Grounds.CHOSEN

    def question(self, doubt: str, others: Iterable[Known] = ()) -> None:
        every = [*self.candidates, *filter(None, [self.learner]), *others]
        self.candidates = list({each.pk: each for each in every}.values())
        self.learner, self.doubt = None, doubt


def match(directory: Directory, person: Person, place: str, answer: str = "") -> Match:
    """By the teacher's answer, then by ID, LMS number and email, then by name."""
    found = Match(person, place)
    chosen = directory.learners.get(int(answer)) if answer.isdecimal() else None
    remembered = directory.with_key(person.choice)
    if chosen or answer == NEW:
        found.learner, found.grounds = chosen, Grounds.CHOSEN
    elif len(remembered) == 1:
        found.learner, found.grounds = remembered[0], Grounds.REMEMBERED
    elif holders := {key: each for key in person.keys if (each := directory.with_key(key))}:
        _by_keys(found, holders, directory)
    else:
        _by_name(found, directory.named(person.name))
    return found


def question_clashes(matches: Sequence[Match], may_share: bool = False) -> None:
    """Two rows must not fall on one learner, old or new, unnoticed.

    If they `may_share` one, as in a roster, only a match by a name that both rows have is doubted.
    """
    claims: dict[tuple[Any, str], list[Match]] = defaultdict(list)
    for each in matches:
        if each.doubt:
            continue
        spelling = each.person.spelling
        if each.learner:
            claims[each.learner.pk, spelling if may_share else ""].append(each)
        else:
            for key in (*each.person.keys, (NAME, spelling)):
                claims[key].append(each)
    for claim, rivals in claims.items():
        if len(rivals) < 2 or claim == (NAME, ""):
            continue
        best = max(rival.grounds for rival in rivals)
        leaders = [rival for rival in rivals if rival.grounds == best]
        learner = rivals[0].learner or next(iter(rivals[0].candidates), None)
        for each in rivals:
            other = rivals[each is rivals[0]]
            if learner is None:
                _question_newcomer(each, other, claim)
            elif not (may_share and each.grounds > Grounds.NAME) and leaders != [each]:
                each.question(f"{other.place} seems to be for {learner} too.")


def question_namesakes(matches: Iterable[Match], everyone: Iterable[Person]) -> None:
    """A name proves nothing if the file gives it to two people, even if one is not imported."""
    bearers = defaultdict(set)
    for person in everyone:
        bearers[person.spelling].add(tuple(person.keys))
    for each in matches:
        if each.learner and each.grounds == Grounds.NAME and len(bearers[each.person.spelling]) > 1:
            each.question("The file has two people of this name.")


def question_if_left(found: Match) -> None:
    """Last year's namesake is not this year's learner."""
    if found.learner and not found.learner.is_active and found.grounds == Grounds.NAME:
        found.question("The only learner of this name is not in the class.")


def question_longer_names(directory: Directory, matches: Sequence[Match]) -> None:
    """Someone whom a list seems to add may have joined already, and typed less of their name."""
    listed = {each.learner.pk for each in matches if each.learner}
    unlisted = defaultdict(list)
    for learner in directory.learners.values():
        if learner.pk not in listed and learner.is_active and learner.is_only_a_name:
            unlisted[names.word_set(learner.name)].append(learner)
    for found in matches:
        shorter = names.shortenings(found.person.name) if found.is_stranger else []
        if alike := [learner for words in shorter for learner in unlisted.get(words, ())]:
            found.question("A learner who is not in this file has part of this name.", alike)


def remember(directory: Directory, settled: Iterable[tuple[Match, Known]]) -> None:
    """Store what the file calls each learner, so that no question is asked twice."""
    aliases = []
    for found, learner in settled:
        person, keys = found.person, set(found.person.keys)
        if found.grounds == Grounds.CHOSEN:
            keys.add(person.choice)
            for key in filter(None, [person.choice, person.number]):  # It corrects earlier ones.
                if earlier := [each.pk for each in directory.with_key(key) if each != learner]:
                    Alias.objects.filter(learner__in=earlier, kind=key[0], value=key[1]).delete()
            if person.name not in ("", learner.name) and not directory.named(person.name):
                keys.add((NAME, person.name))
        for kind, value in keys - learner.keys:
            # Another learner's ID or email stays theirs alone.
            if kind not in (ID, EMAIL) or not directory.with_key((kind, value)):
                aliases.append(Alias(learner_id=learner.pk, kind=kind, value=value))
    Alias.objects.bulk_create(aliases, ignore_conflicts=True)


def _by_keys(found: Match, holders: dict[Key, list[Known]], directory: Directory) -> None:
    person = found.person
    everyone = [learner for learners in holders.values() for learner in learners]
    agreed = {
        each.pk: each for each in everyone if all(each in others for others in holders.values())
    }
    called = " and ".join(_CALLED.get(kind, "number") for kind, _ in holders)
    if len(agreed) != 1:
        found.question(f"More than one learner has this {called}.", everyone)
        return
    [learner] = agreed.values()
    namesakes = directory.named(person.name)
    fits = learner in namesakes or (
        not namesakes
        and (
            len(holders) > 1
            or any(names.agree(person.name, name) for name in learner.names or [""])
            # An LMS drops letters from file names, and never gives two people one number.
            or (person.number in holders and learner in directory.resembling(person.name, 80))
        )
    )
    differing = _differing(person, learner)
    if not fits:
        found.question(
            f"This {called} is {learner}'s, but the name differs.", [learner, *namesakes]
        )
    elif differing and not (differing == _CALLED[EMAIL] and namesakes == [learner]):
        # With the same ID or number, and a name that nobody shares, the email is just a new one.
        doubt = f"This {called} is {learner}'s, but the {differing} differs."
        found.question(doubt, [learner, *namesakes])
    else:
        found.learner, found.grounds = learner, Grounds.KEY


def _by_name(found: Match, namesakes: list[Known]) -> None:
    person = found.person
    hinted = [each for each in namesakes if each.external_id in person.hints]
    if len(hinted) == 1:
        found.learner, found.grounds = hinted[0], Grounds.KEY
    elif len(namesakes) > 1:
        found.question(f"{len(namesakes)} learners have this name.", namesakes)
    elif namesakes and (differing := _differing(person, namesakes[0])):
        found.question(f"A learner has this name, but another {differing}.", namesakes)
    elif namesakes:
        found.learner = namesakes[0]


def _differing(person: Person, learner: Known) -> str:
    kinds = [key[0] for key in person.keys if key not in learner.keys and learner.has_any(key[0])]
    return " and ".join(_CALLED.get(kind, "number in the LMS") for kind in kinds)


def _question_newcomer(found: Match, other: Match, claim: Key) -> None:
    kind = claim[0]
    own, others = dict(found.person.keys), dict(other.person.keys)
    are_told_apart = any(others.get(each, value) != value for each, value in own.items())
    if found.grounds != Grounds.CHOSEN and not (kind == NAME and are_told_apart):
        called = _CALLED.get(kind, "number")
        found.question(f"{other.place} has the same {called}.")
