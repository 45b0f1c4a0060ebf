"""Imports a table of marked essays, for the model to learn from."""

import re
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from essays.exchange.importer import AssignmentImporter, check_text, excerpt_of, gist, refuse
from essays.marking.marks import checked_comment, checked_mark, set_comment, set_mark
from essays.models import Mark, Scale
from essays.models.results import Comment
from essays.writing.handing_in import store_essay
from lms.imports.columns import PERSON, Column, Columns, is_blank, person_in
from lms.imports.matching import Match
from lms.imports.people import ID, TEXT, Person, digest
from lms.imports.plans import Item, Plan, State, counted, tally
from lms.tables import Row
from lms.tables.rows import read_number

MOST_ESSAYS = 2_000
_COLUMNS = {
    "text": Column("Essay", "essay|essay text|full text|online text|response|answer"),
    "mark": Column("Mark", "score|grade|overall|points|level|total"),
    "comment": Column("Comment", "comments|feedback|feedback comments"),
    **PERSON,
    "name": Column("Full name", f"{PERSON['name'].headings}|writer|author"),
}


class Marked(NamedTuple):
    text: str
    mark: Mark | None = None
    comment: str = ""


class PastEssays(AssignmentImporter[Marked]):
    kind = "marked"
    newcomer = "Someone who is not in the class"

    def start(self) -> None:
        self._columns()

    def plan(self) -> Plan[Marked]:
        columns = self._columns()
        plan: Plan[Marked] = Plan(notes=columns.notes)
        if _may_number_essays(columns):
            del columns.places["learner id"]
            plan.notes.append(
                "The column “id” is taken to number the essays. If it holds learners' IDs, "
                "choose it under “Which column is which”."
            )
        plan.columns = columns.fields()
        criteria = [f"criterion {place}" for place in range(len(self.assignment.scale.criteria))]
        if "text" not in columns or not any(name in columns for name in ("mark", *criteria)):
            plan.waits_for = "Say which column holds the essay, and which its mark."
            return plan
        plan.items = list(map(self._item, columns.rows()))
        for text, writers in self.writers_of.items():
            for writer in writers:
                self.directory.note((TEXT, digest(text)), writer)
        self.identify(plan.items)
        self._disagreements = 0
        for item in plan.items:
            if item.is_open:
                self._compare(item)
        if self._disagreements:
            plan.options["overwrite"] = forms.BooleanField(
                label="Replace the marks and comments that differ with those in the file",
                required=False,
            )
        if outsiders := sum(item.is_open and not item.learner for item in plan.items):
            plan.notes.append(
                f"{counted(outsiders, 'writer')} will not join the class. "
                "Their essays are here for the model to learn from."
            )
        return plan

    def reconsider(self, item: Item[Marked], found: Match) -> None:
        self.doubt_if_anothers(found, item.content.text)

    def apply(self, plan: Plan[Marked]) -> str:
        settled, by = self.settle(plan, is_active=False), self.upload.user
        learners = self.upload.course.learners.in_bulk()
        for item, learner in settled:
            if item.state == State.SAME:
                continue
            text, mark, comment = item.content
            if item.state == State.ADD:
                essay, _ = store_essay(self.assignment, learners[learner.pk], text, by=by)
            else:
                essay = self.assignment.essays.get(learner=learner.pk)
            if mark:
                stored = self._marks.get(learner.pk)
                criteria = (stored.criteria if stored else {}) | mark.criteria
                given = {name: self._as_typed(value) for name, value in criteria.items()}
                set_mark(essay, None if mark.is_mean else self._as_typed(mark.value), by, given)
            if comment:
                set_comment(essay, comment, by)
        return tally(plan, "essay")

    def _columns(self) -> Columns:
        criteria = {
            f"criterion {place}": Column(name, name)
            for place, name in enumerate(self.assignment.scale.criteria)
        }
        return Columns(self.upload, self.data, _COLUMNS | criteria, MOST_ESSAYS)

    def _item(self, row: Row) -> Item[Marked]:
        text, scale = row["text"], self.assignment.scale
        person = self._writer_in(row)
        item = Item(
            str(row.line), f"Line {row.line}", Marked(text), person, excerpt=excerpt_of(text)
        )
        try:
            if row.fault:
                raise ValidationError(row.fault)
            person.check()
            check_text(text)
            criteria = {
                name: _mark_in(row[f"criterion {place}"], name, scale)
                for place, name in enumerate(scale.criteria)
            }
            mark = checked_mark(scale, _mark_in(row["mark"], "mark", scale), criteria)
            item.content = Marked(text, mark, checked_comment(row["comment"]))
        except ValidationError as refusal:
            refuse(item, refusal)
        return item

    def _writer_in(self, row: Row) -> Person:
        essay = digest(gist(row["text"]))
        person = person_in(row, context=essay)
        # A column called “learner” may hold names, emails or IDs.
        if "@" in person.name and not person.email:
            return replace(person, name="", email=person.name)
        is_id = self.directory.with_key((ID, person.name.casefold())) and re.search(
            r"\d", person.name
        )
        if is_id and not person.keys:
            return replace(person, name="", id=person.name)
        return person if person.name or person.keys else Person(number=(TEXT, essay))

    def _compare(self, item: Item[Marked]) -> None:
        text, mark, comment = item.content
        show = self.assignment.scale.show_mark
        held = self.held.get(item.learner.pk) if item.learner else None
        item.basis = digest(text, mark and mark.criteria, comment)
        if not item.learner or not held:
            item.becomes(State.ADD, f"Marked {show(mark.value)}." if mark else "It has no mark.")
            return
        if gist(text) != held.text:
            item.becomes(State.PROBLEM, f"{item.learner} has a different essay here already.")
            return
        stored, remark = self._marks.get(item.learner.pk), self._comments.get(item.learner.pk, "")
        additions, clashes = [], []
        if mark:
            old = {"Mark": stored.value, **stored.criteria} if stored else {}
            for name, value in {"Mark": mark.value, **mark.criteria}.items():
                if name not in old:
                    additions.append(f"{name}: {show(value)}.")
                elif old[name] != value:
                    clashes.append(f"{name}: {show(old[name])} → {show(value)}.")
        if comment and comment != remark:
            (clashes if remark else additions).append(
                "Another comment." if remark else "A comment."
            )
        self._disagreements += bool(clashes)
        if clashes and not self.upload.options.get("overwrite"):
            item.becomes(State.PROBLEM, f"It differs from what you gave. {' '.join(clashes)}")
        elif clashes or additions:
            item.becomes(State.CHANGE, " ".join(clashes + additions))

    def _as_typed(self, value: float) -> str | float:
        return self.assignment.scale.label_for(value) or value

    @cached_property
    def _marks(self) -> dict[int, Mark]:
        marks = Mark.objects.filter(essay__assignment=self.assignment)
        return {
            learner: Mark(value=value, criteria=criteria)
            for learner, value, criteria in marks.values_list("essay__learner", "value", "criteria")
        }

    @cached_property
    def _comments(self) -> dict[int, str]:
        comments = Comment.objects.filter(essay__assignment=self.assignment)
        return dict(comments.values_list("essay__learner", "text"))


def _may_number_essays(columns: Columns) -> bool:
    """Essay 3 must not go to the learner whose ID happens to be 3."""
    if columns.heading("learner id").casefold() != "id" or columns.is_chosen("learner id"):
        return False
    if columns.heading("name").casefold() == "learner":  # As in the commands' files.
        return True
    is_named = any(name in columns for name in PERSON.keys() - {"learner id"})
    return not is_named and all(
        len(row["learner id"]) < 5 and row["learner id"].isdecimal() for row in columns.rows()
    )


def _mark_in(cell: str, what: str, scale: Scale) -> str | float | None:
    """A label or a number. A blank is unmarked, never zero."""
    is_label = cell.casefold() in map(str.casefold, scale.labels)
    if is_blank(cell) and not is_label:
        return None
    out_of = rf"\s*/\s*{re.escape(f'{scale.maximum:g}')}$"
    given = cell if scale.labels else read_number(re.sub(out_of, "", cell), what)
    try:
        scale.read_mark(given)
    except ValidationError:
        raise ValidationError(
            f"The {what} “{cell[:40]}” is not on the scale. {scale.rule}"
        ) from None
    return given
