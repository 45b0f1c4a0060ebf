"""Finds the noun phrases that the entity grid, pronoun and discourse-new models read."""

from enum import IntEnum
from typing import NamedTuple

from essays.engine.analysis import Analysis

NOUN_TAGS = ("NN", "NNS", "NNP", "NNPS")


class Role(IntEnum):
    OTHER = 0
    OBJECT = 1
    SUBJECT = 2


class Person(IntEnum):
    """Person, number and gender. The third persons come first."""

    HE = 0
    SHE = 1
    IT = 2
    THEY = 3
    ME = 4
    WE = 5
    YOU = 6


class Mention(NamedTuple):
    token: int  # The head of the phrase.
    sentence: int
    role: Role
    person: Person | None  # None for a noun.


_FORMS = {
    Person.HE: "he him his himself",
    Person.SHE: "she her hers herself",
    Person.IT: "it its itself",
    Person.THEY: "they them their theirs themselves",
    Person.ME: "i me my mine myself",
    Person.WE: "we us our ours ourselves",
    Person.YOU: "you your yours yourself yourselves",
}
PERSON_OF = {form: person for person, forms in _FORMS.items() for form in forms.split()}
# As in Barzilay & Lapata, the subject of a passive is an object.
_ROLE_OF = {"nsubj": Role.SUBJECT} | dict.fromkeys(("dobj", "dative", "nsubjpass"), Role.OBJECT)
_HEAD_TAGS = frozenset((*NOUN_TAGS, "PRP", "PRP$"))


def mentions(analysis: Analysis) -> list[Mention]:
    """Each head noun and personal pronoun, in reading order."""
    found: dict[int, Mention] = {}
    for sentence, (start, end) in enumerate(analysis.sentences):
        for token, tag in enumerate(analysis.tags[start:end], start):
            if tag not in _HEAD_TAGS or (label := analysis.labels[token]) == "compound":
                continue
            person = None
            if tag not in NOUN_TAGS:
                person = PERSON_OF.get(analysis.tokens[token].lower())
                if person is None:
                    continue
            partner = found.get(analysis.heads[token]) if label in ("conj", "appos") else None
            role = partner.role if partner else _ROLE_OF.get(label, Role.OTHER)
            found[token] = Mention(token, sentence, role, person)
    return list(found.values())
