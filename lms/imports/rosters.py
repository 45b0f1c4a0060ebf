"""Imports a list of the class. It makes no accounts, blanks nothing and removes nobody."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from django import forms

from lms import registry
from lms.imports import canvas, matching
from lms.imports.columns import PERSON, Column, Columns, person_in
from lms.imports.directory import Known
from lms.imports.people import EMAIL, NAME, Person
from lms.imports.plans import Importer, Item, Matched, Plan, State, counted, item_of, tally
from lms.models import Learner
from lms.people.memberships import groups_named, place
from lms.tables import Row

# Moodle puts commas between a learner's groups, under one of these headings.
_GROUPS = "groups|gruppen|groupes|grupos|gruppi|groepen"
_COLUMNS = PERSON | {
    "group": Column("Group", f"{_GROUPS}|class|section|gruppe|klasse|groupe|grupo"),
    "first language": Column("First language", "native language|mother tongue|l1"),
}
_NO_GROUP = ("", "-", "no groups", "keine gruppen", "aucun groupe", "no hay grupos")
_LABELS = {"name": "Name", "email": "Email", "first_language": "First language"}


class Entry(NamedTuple):
    groups: list[str]
    first_language: str
    changes: dict[str, object]  # To the learner's row.


class Roster(Importer[Entry]):
    kind = "roster"

    def start(self) -> None:
        self._read(Plan())

    def plan(self) -> Plan[Entry]:
        plan: Plan[Entry] = Plan()
        self._read(plan)
        self.identify(plan.items, may_share=True)
        first_rows: dict[int, str] = {}
        for item in plan.items:
            if item.is_open and item.learner:
                self._compare(
                    item, item.learner, first_rows.setdefault(item.learner.pk, item.place)
                )
            elif item.is_open:
                groups, language, _ = item.content
                said = [
                    groups and f"Joins {', '.join(groups)}.",
                    language and f"Speaks {language}.",
                ]
                item.becomes(State.ADD, " ".join(map(str, filter(None, said))))

        named = [group for item in plan.items if item.is_open for group in item.content.groups]
        first_spellings = {group.casefold(): group for group in reversed(named)}
        existing = {group.name.casefold() for group in self.upload.course.groups.all()}
        if new := sorted(first_spellings[key] for key in first_spellings.keys() - existing):
            plan.notes.append(f"New groups: {', '.join(new)}.")
        if left := sum(not self.directory.learners[pk].is_active for pk in first_rows):
            plan.options["readmit"] = forms.BooleanField(
                label=f"Put back in the class the {counted(left, 'learner')} listed here who left",
                required=False,
            )
        present = {pk for pk, each in self.directory.learners.items() if each.is_active}
        if plan.is_ready and (unlisted := len(present - first_rows.keys())):
            plan.notes.append(f"{counted(unlisted, 'learner')} not in this file will stay.")
        return plan

    def reconsider(self, matched: Matched[Entry]) -> None:
        for _, found in matched:
            matching.question_if_left(found)
        matching.question_longer_names(self.directory, [found for _, found in matched])

    def apply(self, plan: Plan[Entry]) -> str:
        for item in plan.items:
            if item.learner:  # First, so that the new name or email is not also kept as an alias.
                vars(item.learner).update(item.content.changes)
        course = self.upload.course
        named = (name for item in plan.items if item.is_open for name in item.content.groups)
        groups = groups_named(course, named)
        wanted: dict[int, set[int]] = defaultdict(set)
        for item, learner in self.settle(plan):
            entry = item.content
            if not item.learner and entry.first_language:
                entry.changes["first_language"] = entry.first_language
            if entry.changes:
                Learner.objects.filter(pk=learner.pk).update(**entry.changes)
            wanted[learner.pk].update(groups[name].pk for name in entry.groups)
        place(course, wanted, and_no_others=False)
        registry.call(registry.Hook.REGROUPED, course)
        return tally(plan, "learner")

    def _read(self, plan: Plan[Entry]) -> None:
        columns = Columns(self.upload, self.data, _COLUMNS)
        plan.notes += columns.notes
        if places := canvas.columns_of(columns.table):
            rows = list(filter(canvas.is_learner, columns.table.rows(places)))
            # “Reading and Writing” is one section, unless its parts are sections too.
            sections = {row["section"] for row in rows}
            for row in rows:
                parts = canvas.sections_in(row)
                groups = parts if sections.intersection(parts) else [row["section"]]
                plan.items.append(_item(row, canvas.person_in(row), groups))
            return
        plan.columns = columns.fields()
        if not any(name in columns for name in PERSON):
            plan.waits_for = (
                f"Line {columns.table.header.line} is taken as the header, but none of its "
                "headings is known. Say which column is which, or add a header to the file."
            )
            return
        is_list = re.match(_GROUPS, columns.heading("group"), re.IGNORECASE)
        seen: Counter[tuple[str, ...]] = Counter()
        for row in columns.rows():
            if not (person := person_in(row)).keys:
                seen[described := (person.spelling, row["group"], row["first language"])] += 1
                person = replace(person, context=f"{described} {seen[described]}")
            groups = re.split(r"[,;\n]" if is_list else r"[;\n]", row["group"])
            plan.items.append(_item(row, person, groups))
        plan.items = _one_for_each_person(plan.items)

    def _compare(self, item: Item[Entry], learner: Known, first_row: str) -> None:
        assert item.person
        entry, said = item.content, []
        given = {
            "name": item.person.name,
            "email": item.person.email,
            "first_language": entry.first_language,
        }
        # What a merged duplicate was called must not replace what the teacher chose to keep.
        if (NAME, item.person.name) in learner.aliases and learner.name:
            del given["name"]
        if learner.email and (EMAIL, item.person.email.casefold()) in learner.keys:
            del given["email"]
        for name, value in given.items() if first_row == item.place else ():
            if value and value != (stored := getattr(learner, name)):
                entry.changes[name] = value
                said.append(f"{_LABELS[name]}: {f'{stored} → ' if stored else ''}{value}.")
        member_of = set(map(str.casefold, learner.groups))
        if joins := [group for group in entry.groups if group.casefold() not in member_of]:
            said.append(f"Joins {', '.join(joins)}.")
        if not learner.is_active and self.upload.options.get("readmit"):
            entry.changes["is_active"] = True
            said.append("Comes back into the class.")
        state = State.CHANGE if said else State.SAME
        if first_row != item.place:
            said.append(f"The same learner as {first_row.lower()}.")
        item.becomes(state, " ".join(said))


def _item(row: Row, person: Person, groups: list[str]) -> Item[Entry]:
    tidied = (" ".join(group.split()) for group in groups)
    entry = Entry(
        [each for each in tidied if each.casefold() not in _NO_GROUP], row["first language"], {}
    )
    item = item_of(row, entry, person)
    item.aside = ", ".join(entry.groups)
    if not (person.name or person.keys):
        item.becomes(State.PROBLEM, "It has no name, ID or email.")
    elif any(len(group) > 200 for group in entry.groups):
        item.becomes(State.PROBLEM, "The group's name is longer than 200 characters.")
    elif len(entry.first_language) > 50:
        item.becomes(State.PROBLEM, "The first language is longer than 50 characters.")
    return item


def _one_for_each_person(items: list[Item[Entry]]) -> list[Item[Entry]]:
    """Some lists repeat a learner, with their ID or email, for each group that they are in."""
    kept: dict[object, Item[Entry]] = {}
    for item in items:
        is_sure = item.person and item.person.keys and item.is_open
        first = kept.setdefault(item.person.choice if item.person and is_sure else item.key, item)
        if first is not item:
            first.place += f", {item.key}"
            groups = first.content.groups
            groups += [group for group in item.content.groups if group not in groups]
    return list(kept.values())
