"""The learners that a course already has, and all that they are known by."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from lms import names
from lms.imports.people import CANVAS, EMAIL, ID, NAME, Key, Person
from lms.models import Course, Learner
from lms.models.imports import Alias
from lms.people.learners import OWN_ID_PREFIX, new_external_id

_NOT_IN_AN_ID = re.compile(r"^\W+|[^\w.@+:|=-]+")


@dataclass
class Known:
    """A learner, with all that they are known by."""

    pk: int
    external_id: str
    name: str
    email: str
    first_language: str
    is_active: bool
    groups: list[str] = field(default_factory=list)
    aliases: set[Key] = field(default_factory=set)

    def __str__(self) -> str:
        return self.name or self.external_id

    @property
    def particulars(self) -> str:
        """What tells them from a namesake."""
        standing = "" if self.is_active else "not in the class"
        return " · ".join(filter(None, [self.email or self.external_id, *self.groups, standing]))

    @property
    def names(self) -> list[str]:
        others = sorted(value for kind, value in self.aliases if kind == NAME)
        return [self.name, *others] if self.name else others

    @property
    def keys(self) -> set[Key]:
        own = {(ID, self.external_id.casefold()), (EMAIL, self.email.casefold())}
        return {key for key in own if key[1]} | self.aliases

    @property
    def is_only_a_name(self) -> bool:
        """As after joining by a class link."""
        return not any(map(self.has_any, (ID, EMAIL, CANVAS)))

    def has_any(self, kind: str) -> bool:
        """An ID that was made here, or is just their email, is no ID of the school's."""
        values = [value for each, value in self.keys if each == kind]
        if kind == ID:
            return any(not (each.startswith(OWN_ID_PREFIX) or "@" in each) for each in values)
        return bool(values)


class Directory:
    """A course's learners, read in three queries."""

    def __init__(self, course: Course) -> None:
        self.course = course
        fields = ("pk", "external_id", "name", "email", "first_language", "is_active")
        self.learners = {row[0]: Known(*row) for row in course.learners.values_list(*fields)}
        memberships = course.groups.filter(learners__isnull=False).values_list("learners", "name")
        aliases = Alias.objects.filter(learner__course=course)
        for pk, group in memberships:
            if pk in self.learners:  # Someone may have joined between the queries.
                self.learners[pk].groups.append(group)
        for pk, kind, value in aliases.values_list("learner", "kind", "value"):
            if pk in self.learners:
                self.learners[pk].aliases.add((kind, value))
        self._by_key: dict[Key, set[int]] = defaultdict(set)
        self._by_spelling: dict[str, set[int]] = defaultdict(set)
        for learner in self.learners.values():
            for key in learner.keys:
                self.note(key, learner.pk)
            for name in learner.names:
                for spelling in names.spellings(name):
                    self._by_spelling[spelling].add(learner.pk)

    def note(self, key: Key, learner: int) -> None:
        self._by_key[key].add(learner)

    def with_key(self, key: Key) -> list[Known]:
        return self._in_order(self._by_key.get(key, ()))

    def named(self, name: str) -> list[Known]:
        found = (self._by_spelling.get(spelling, ()) for spelling in names.spellings(name))
        return self._in_order(set().union(*found))

    def resembling(self, name: str, cutoff: int = 70) -> list[Known]:
        """The likeliest first."""
        from rapidfuzz import fuzz, process

        wanted = "".join(names.words_of(name))
        found = process.extract(wanted, self._spellings, scorer=fuzz.ratio, score_cutoff=cutoff)
        pks = [pk for spelling, _, _ in found for pk in sorted(self._by_spelling[spelling])]
        return [self.learners[pk] for pk in dict.fromkeys(pks)]

    def enrol(self, people: Iterable[Person], is_active: bool = True) -> list[Known]:
        """New learners, with no accounts."""
        taken = {learner.external_id.casefold() for learner in self.learners.values()}
        rows = []
        uses: Counter[str] = Counter()
        for person in people:
            made_up = new_external_id() if person.name else f"{OWN_ID_PREFIX}unnamed"
            wanted = person.id or person.email.casefold() or made_up
            external_id = stem = _NOT_IN_AN_ID.sub("_", wanted)
            while external_id.casefold() in taken:
                uses[stem] += 1
                external_id = f"{stem}-{uses[stem] + 1}"
            taken.add(external_id.casefold())
            fields = {"name": person.name, "email": person.email, "is_active": is_active}
            fields["is_past_writer"] = not is_active
            rows.append(Learner(course=self.course, external_id=external_id, **fields))
        return [
            Known(row.pk, row.external_id, row.name, row.email, "", is_active)
            for row in Learner.objects.bulk_create(rows)
        ]

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted(self._by_spelling)

    def _in_order(self, pks: Iterable[int]) -> list[Known]:
        return [self.learners[pk] for pk in sorted(pks) if pk in self.learners]


def keep_aliases(kept: Learner, duplicate: Learner) -> None:
    """Before a merge: whatever found the duplicate finds the kept learner from now on."""
    own = {ID: duplicate.external_id.casefold(), EMAIL: duplicate.email.casefold()}
    keys = {*own.items(), *duplicate.aliases.values_list("kind", "value")}
    if kept.name and duplicate.name != kept.name:
        keys.add((NAME, duplicate.name))
    duplicate.aliases.all().delete()
    aliases = [Alias(learner=kept, kind=kind, value=value) for kind, value in keys if value]
    Alias.objects.bulk_create(aliases, ignore_conflicts=True)
