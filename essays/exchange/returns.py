"""Fills released marks into the teacher's own gradebook, and leaves every other cell as it was."""

import codecs
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import PurePath
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.http import FileResponse

from essays.exchange import gradebooks
from essays.exchange.gradebooks import Gradebook, Slot
from essays.exchange.importer import AssignmentImporter, excerpt_of
from essays.models import Release
from lms.decoding import decode
from lms.imports import canvas
from lms.imports.columns import Columns
from lms.imports.matching import question_if_left
from lms.imports.plans import Item, Matched, Plan, State, counted, item_of
from lms.tables import spreadsheet_text
from lms.tables.delimited import with_cells
from lms.tables.rows import read_number

_MOST_NAMED = 10


class Filling(NamedTuple):
    slot: Slot
    cells: dict[int, str]


class Returns(AssignmentImporter[Filling]):
    kind = "gradebook"
    is_download = True
    promise = "Only released marks are filled in. Every other cell stays as it is."
    newcomer = ""
    labels = AssignmentImporter.labels | {State.ADD: "Fill in", State.CHANGE: "Replace"}

    def start(self) -> None:
        if not self._columns.table.separator:
            raise ValidationError("Moodle and Canvas take marks as CSV. Upload the file they gave.")
        self._open(Plan())

    def plan(self) -> Plan[Filling]:
        plan: Plan[Filling] = Plan()
        book = self._open(plan)
        if book is None:
            return plan
        grades = self._grades(book, plan)
        if plan.waits_for:
            return plan
        plan.items = [item_of(slot.row, Filling(slot, {}), slot.person) for slot in book.slots]
        self.identify(plan.items)
        for item in plan.items:
            if item.is_open:
                self._fill(item, book, grades)
        placed = {item.learner.pk for item in plan.items if item.learner}
        everyone = self.directory.learners.items()
        missing = [str(each) for pk, each in everyone if pk in grades and pk not in placed]
        if missing and plan.is_ready:
            named = ", ".join(missing[:_MOST_NAMED]) + (
                " and others" if missing[_MOST_NAMED:] else ""
            )
            plan.notes.append(
                f"No row was found for {counted(len(missing), 'released mark')}: {named}."
            )
        if not self._releases:
            plan.notes.append("No marks have been released yet. Release them first.")
        return plan

    def reconsider(self, matched: Matched[Filling]) -> None:
        for _, found in matched:
            question_if_left(found)
            if not any(each.pk in self._releases for each in found.candidates):
                found.doubt = ""  # Whoever it is, they have no mark to give.

    def apply(self, plan: Plan[Filling]) -> FileResponse:
        changes = {item.content.slot.row.line: item.content.cells for item, _ in self.settle(plan)}
        text = with_cells(decode(self.data), self._columns.table.separator, changes)
        encoding = "utf-8-sig" if self.data.startswith(codecs.BOM_UTF8) else "utf-8"
        return FileResponse(
            BytesIO(text.encode(encoding)),
            as_attachment=True,
            filename=f"{PurePath(self.upload.name).stem}-marked.csv",
            content_type="text/csv; charset=utf-8",
        )

    @cached_property
    def _columns(self) -> Columns:
        return Columns(self.upload, self.data, gradebooks.WORKSHEET)

    @cached_property
    def _releases(self) -> dict[int, tuple[float, str]]:
        releases = Release.objects.filter(essay__assignment=self.assignment)
        rows = releases.values_list("essay__learner", "value", "comment")
        return {learner: (value, comment) for learner, value, comment in rows}

    def _open(self, plan: Plan[Filling]) -> Gradebook | None:
        columns = self._columns
        if canvas.columns_of(columns.table):
            plan.options["assignment"] = gradebooks.canvas_choice(columns, self.assignment.title)
            if place := self.upload.options.get("assignment"):
                return gradebooks.canvas_gradebook(columns, int(place))
            plan.waits_for = "Say which of Canvas's columns is for this assignment."
            return None
        plan.columns = columns.fields()
        is_shared = len(set(columns.places.values())) < len(columns.places)
        if "grade" in columns and "identifier" in columns and not is_shared:
            return gradebooks.moodle_worksheet(columns, self.participant)
        plan.waits_for = (
            "This does not look like a Moodle grading worksheet or a Canvas gradebook. "
            "If it is a worksheet in another language, say which column is which."
        )
        return None

    def _grades(self, book: Gradebook, plan: Plan[Filling]) -> dict[int, str]:
        """Each learner's released mark, as this file writes its grades."""
        scale, maximum = self.assignment.scale, _number(book.maximum)
        marks = {learner: value for learner, (value, _) in self._releases.items()}
        written = [slot.row["grade"] for slot in book.slots]
        labels = set(map(str.casefold, scale.labels))
        has_labels = any(each.casefold() in labels and _number(each) is None for each in written)
        takes_labels = book.lms == "Moodle" and scale.labels and (maximum is None or has_labels)
        if book.labels or takes_labels:
            spelled = {label.casefold(): label for label in book.labels}
            shown = {learner: scale.show_mark(value) for learner, value in marks.items()}
            return {
                pk: spelled.get(text.casefold(), spreadsheet_text(text))
                for pk, text in shown.items()
            }

        if maximum is None or maximum <= 0:
            top = len(scale.labels) or scale.maximum
            plan.options["maximum"] = forms.FloatField(
                label="Out of", min_value=0.01, max_value=10**6, initial=f"{top:g}"
            )
            if not (maximum := self.upload.options.get("maximum")):
                plan.waits_for = f"The file does not say what {book.lms}'s grade is out of."
                return {}
        if scale.labels:
            worth = self._points_for_labels(book, maximum, plan)
            marks = {learner: worth[scale.show_mark(value)] for learner, value in marks.items()}
        elif maximum != scale.maximum or scale.minimum < 0:
            factor = maximum / (scale.maximum - scale.zero)
            marks = {learner: (value - scale.zero) * factor for learner, value in marks.items()}
            plan.notes.append(
                f"Your marks run from {scale.span} and {book.lms}'s are out of {maximum:g}, so "
                f"they are scaled in proportion: {scale.maximum:g} becomes {maximum:g}."
            )
        numbers = [each for each in (book.maximum, *written) if _number(each) is not None]
        point = "," if any("," in each for each in numbers) else "."
        return {learner: f"{value:.2f}".replace(".", point) for learner, value in marks.items()}

    def _points_for_labels(
        self, book: Gradebook, maximum: float, plan: Plan[Filling]
    ) -> dict[str, float]:
        suggested, worth = self.assignment.scale.label_points(maximum), {}
        for place, (label, proposed) in enumerate(suggested.items(), 1):
            name = f"points-{place}-of-{maximum:g}"  # Another maximum needs other numbers.
            plan.options[name] = forms.FloatField(
                label=label, min_value=0, max_value=maximum, initial=f"{proposed:g}"
            )
            worth[label] = self.upload.options.get(name, proposed)
            if name not in self.upload.options:
                plan.waits_for = (
                    f"{book.lms} wants points out of {maximum:g}. Confirm what each mark is worth."
                )
        return worth

    def _fill(self, item: Item[Filling], book: Gradebook, grades: dict[int, str]) -> None:
        slot, cells = item.content
        if not item.learner or item.learner.pk not in grades:
            known = item.learner or (item.match and item.match.candidates)
            item.becomes(
                State.SAME, "No mark is released." if known else "Not found in the course."
            )
            return
        old, new = slot.row["grade"], grades[item.learner.pk]
        if slot.locked:
            item.becomes(State.SAME, slot.locked)
            return
        if book.labels and new not in book.labels:
            item.becomes(
                State.PROBLEM, f"{new} is not on Moodle's scale: {', '.join(book.labels)}."
            )
            return
        said, replaces = [], False
        if old != new and (_number(new) is None or _number(old) != _number(new)):
            cells[book.places["grade"]] = new
            replaces = old not in ("", "-")
            said.append(f"Grade: {f'{old} → ' if replaces else ''}{new}.")
        comment = self._releases[item.learner.pk][1]
        feedback = gradebooks.as_feedback(comment)
        if comment and "feedback" in book.places and feedback != slot.row["feedback"]:
            cells[book.places["feedback"]] = feedback
            replaces |= bool(slot.row["feedback"])
            said.append("Replaces the feedback in the file." if slot.row["feedback"] else "")
            item.excerpt = excerpt_of(comment)
        item.basis = cells
        state = State.CHANGE if replaces else State.ADD if cells else State.SAME
        item.becomes(state, " ".join(said).strip() if cells else "The file has this mark already.")


def _number(cell: str) -> float | None:
    with suppress(ValidationError):
        return read_number(cell, "grade")
    return None
