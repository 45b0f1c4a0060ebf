"""The fields in which a mark and a comment are typed, on the essay's page and in the admin."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from essays.marking import marks
from essays.models import Essay, Mark, Scale
from essays.results import Result
from lms.tables.rows import read_number
from lms.training import fingerprint

OVERALL_FIELD = "mark_value"
_STILL_HERE = "What you typed is still here, and is not saved."


def mark_fields(
    essay: Essay | None,
    line: type[forms.TextInput] = forms.TextInput,
    area: type[forms.Textarea] = forms.Textarea,
) -> dict[str, forms.Field]:
    """Filled with the essay's present marks. Until there is an essay, its criteria are unknown."""

    def field(label: str, initial: str = "", help_text: str = "") -> forms.Field:
        typed = line({"autocomplete": "off"})
        return forms.CharField(
            label=label, initial=initial, help_text=help_text, required=False, widget=typed
        )

    comment = forms.CharField(required=False, widget=area({"rows": 5, "dir": "auto"}))
    if essay is None:
        overall = field("Mark", help_text="Leave it empty until there is one.")
        return {OVERALL_FIELD: overall, "comment": comment}
    result, rule = Result(essay), essay.assignment.scale.rule
    fields = {
        _criterion_field(number): field(grade.name, grade.mark_text)
        for number, grade in enumerate(result.criteria)
    }
    typed = "" if result.mark_is_mean else result.overall.mark_text
    if fields:
        rule += " Leave Overall empty to use the mean of the criteria"
        rule += "." if essay.assignment.scale.labels else ", which may fall between steps."
    comment.initial = result.comment
    seen = forms.CharField(required=False, initial=_stored_stamp(essay), widget=forms.HiddenInput)
    overall = field("Overall" if fields else "Mark", typed, rule)
    return fields | {OVERALL_FIELD: overall, "comment": comment, "seen": seen}


class TakesMark(forms.BaseForm):
    """For a form that has the `mark_fields`."""

    mark: Mark | None = None  # What was typed, once it is checked.

    def clean_comment(self) -> str:
        try:
            return marks.checked_comment(self.cleaned_data["comment"])
        except ValidationError as refusal:
            raise ValidationError(refusal.messages) from refusal

    def check_mark(self, scale: Scale) -> None:
        try:
            self.mark = marks.checked_mark(scale, *self._typed(scale))
        except ValidationError as refusal:
            field = OVERALL_FIELD if "mark" in refusal.message_dict else None
            self.add_error(field, ValidationError(refusal.messages))

    def check_nothing_is_unseen(self, essay: Essay) -> None:
        """Refuses once if the text, mark or comment has changed since the form was drawn.

        The essay should have been read under its lock.
        """
        seen = self.cleaned_data.get("seen")
        if not seen or seen == (stored := _stored_stamp(essay)):
            return
        self.data = {**dict(self.data.items()), "seen": stored}
        if not seen.startswith(f"{essay.version}-"):
            self.add_error(None, f"{marks.RESUBMITTED} {_STILL_HERE}")
        elif self.changes(essay):
            result = Result(essay)
            comment = f"the comment “{result.comment}”" if result.comment else "no comment"
            mark = f"the mark {result.overall.mark_text}" if hasattr(essay, "mark") else "no mark"
            self.add_error(
                None,
                f"Someone else, or another tab, has saved this essay with {mark} and {comment}. "
                f"{_STILL_HERE} Save again to replace theirs.",
            )

    def changes(self, essay: Essay) -> bool:
        typed = _stamp(essay, self.mark, self.cleaned_data.get("comment", ""))
        return typed != _stored_stamp(essay)

    def save_mark(self, essay: Essay, by: User) -> None:
        overall, criteria = self._typed(essay.assignment.scale)
        marks.set_mark(essay, overall, by, criteria)
        marks.set_comment(essay, self.cleaned_data["comment"], by)

    def _typed(self, scale: Scale) -> tuple[object, dict[str, object]]:
        def read(field: str) -> object:
            typed = self.cleaned_data.get(field)
            if typed and not scale.labels:
                with suppress(ValidationError):  # The scale then refuses it, and gives its rule.
                    return read_number(typed, "mark")
            return typed or None

        criteria = {name: read(_criterion_field(n)) for n, name in enumerate(scale.criteria)}
        return read(OVERALL_FIELD), criteria


class MarkForm(TakesMark, forms.Form):
    def __init__(self, essay: Essay, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.essay = essay
        self.fields.update(mark_fields(essay))

    @property
    def mark_boxes(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "comment"]

    def clean(self) -> None:
        self.check_mark(self.essay.assignment.scale)
        self.check_nothing_is_unseen(self.essay)


def _criterion_field(number: int) -> str:
    return f"criterion_{number}"


def _stored_stamp(essay: Essay) -> str:
    return _stamp(essay, getattr(essay, "mark", None), Result(essay).comment)


def _stamp(essay: Essay, mark: Mark | None, comment: str) -> str:
    substance = mark and [float(mark.value), mark.is_mean, sorted(mark.criteria.items())]
    return f"{essay.version}-{fingerprint([substance, comment])[:12]}"
