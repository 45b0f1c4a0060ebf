"""Imports a table of marked essays, for the model to learn from."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from essays.exchange.importer import AssignmentImporter, excerpt_of, gist
from essays.marking.marks import (
    checked_comment,
    checked_mark,
    mark_new_essays,
    set_comment,
    set_mark,
)
from essays.models import Mark, Scale, validate_text
from essays.models.results import Comment
from essays.writing.adding import NewEssay, add_essays
from lms.imports.columns import PERSON, Column, Columns, is_blank, person_in
from lms.imports.people import ID, TEXT, Person
from lms.imports.plans import Item, Matched, Plan, State, counted, item_of, tally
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
    gist: str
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
        if "text" not in columns or not any(name in columns for name in ("mark", *self._criteria)):
            plan.waits_for = "Say which column holds the essay, and which its mark."
            return plan
        plan.items = list(map(self._item, columns.rows()))
        for essay, writers in self.writers_of.items():
            for writer in writers:
                self.directory.note((TEXT, essay), writer)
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
        added = [item.learner for item in plan.items if item.state == State.ADD]
        if present := sum(learner.is_active for learner in added if learner):
            plan.notes.append(
                f"{counted(present, 'essay')} will count as this class's own work. "
                "If a writer is only a namesake, press “Someone else”."
            )
        return plan

    def reconsider(self, matched: Matched[Marked]) -> None:
        for item, found in matched:
            self.question_if_anothers(found, item.content.gist)

    def apply(self, plan: Plan[Marked]) -> str:
        settled, by = self.settle(plan, is_active=False), self.upload.user
        new = [(learner.pk, item.content) for item, learner in settled if item.state == State.ADD]
        essays = add_essays(self.assignment, (NewEssay(pk, each.text) for pk, each in new), by)
        mark_new_essays([(essays[pk], each.mark, each.comment) for pk, each in new], by)
        for item, learner in settled:
            if item.state == State.CHANGE:
                self._change(learner.pk, item.content)
        return tally(plan, "essay")

    def _change(self, learner: int, content: Marked) -> None:
        essay, by = self.assignment.essays.get(learner=learner), self.upload.user
        if mark := content.mark:
            _, stored = self._marks.get(learner, (None, {}))
            criteria = stored | mark.criteria
            given = {name: self._as_typed(value) for name, value in criteria.items()}
            set_mark(essay, None if mark.is_mean else self._as_typed(mark.value), by, given)
        if content.comment:
            set_comment(essay, content.comment, by)

    def _columns(self) -> Columns:
        return Columns(self.upload, self.data, _COLUMNS | self._criteria, MOST_ESSAYS)

    def _item(self, row: Row) -> Item[Marked]:
        text, essay = row["text"], gist(row["text"])
        item = item_of(row, Marked(text, essay), self._writer_in(row, essay))
        item.excerpt = excerpt_of(text)
        if item.is_open:
            with item.checked():
                validate_text(text)
                mark = self._read_mark(row["mark"], *(row[name] for name in self._criteria))
                item.content = Marked(text, essay, mark, checked_comment(row["comment"]))
        return item

    def _writer_in(self, row: Row, essay: str) -> Person:
        person = person_in(row, context=essay)
        # A column called “learner” may hold names, emails or IDs.
        if "@" in person.name and not person.email:
            return replace(person, name="", email=person.name)
        may_be_id = not person.keys and re.search(r"\d", person.name)
        if may_be_id and self.directory.with_key((ID, person.name.casefold())):
            return replace(person, name="", id=person.name)
        return person if person.name or person.keys else Person(number=(TEXT, essay))

    def _compare(self, item: Item[Marked]) -> None:
        _, essay, mark, comment = item.content
        show = self.assignment.scale.show_mark
        held = self.held.get(item.learner.pk) if item.learner else None
        item.basis = essay, mark and mark.criteria, comment
        if not item.learner or not held:
            item.becomes(State.ADD, f"Marked {show(mark.value)}." if mark else "It has no mark.")
            return
        if essay != held.gist:
            item.becomes(State.PROBLEM, f"{item.learner} has a different essay here already.")
            return
        stored, remark = self._marks.get(item.learner.pk), self._comments.get(item.learner.pk, "")
        additions, clashes = [], []
        if mark:
            old = {"Mark": stored[0], **stored[1]} if stored else {}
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
    def _criteria(self) -> dict[str, Column]:
        names = self.assignment.scale.criteria
        return {f"criterion {place}": Column(name, name) for place, name in enumerate(names)}

    @cached_property
    def _read_mark(self) -> Callable[..., Mark | None]:
        return cache(partial(_whole_mark, self.assignment.scale))  # Most rows repeat another's.

    @cached_property
    def _marks(self) -> dict[int, tuple[float, dict[str, float]]]:
        marks = Mark.objects.filter(essay__assignment=self.assignment)
        rows = marks.values_list("essay__learner", "value", "criteria")
        return {learner: (value, criteria) for learner, value, criteria in rows}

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


def _whole_mark(scale: Scale, overall: str, *cells: str) -> Mark | None:
    named = zip(scale.criteria, cells, strict=True)
    criteria = {name: _mark_in(cell, name, scale) for name, cell in named}
    return checked_mark(scale, _mark_in(overall, "mark", scale), criteria)


def _mark_in(cell: str, what: str, scale: Scale) -> str | float | None:
    """A label or a number. A blank is unmarked, never zero."""
    is_label = cell.casefold() in map(str.casefold, scale.labels)
    if is_blank(cell) and not is_label:
        return None
    out_of = rf"/\s*{re.escape(f'{scale.maximum:g}')}$"
    given = cell if scale.labels else read_number(re.sub(out_of, "", cell).rstrip(), what)
    try:
        scale.read_mark(given)
    except ValidationError:
        raise ValidationError(
            f"The {what} “{cell[:40]}” is not on the scale. {scale.rule}"
        ) from None
    return given
