"""The fields in which a mark is typed, on the essay's page and in the admin."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from essays.marking.marks import checked_mark, set_mark
from essays.models import Essay, Scale
from essays.results import Result

OVERALL_FIELD = "mark_value"


def mark_fields(
    essay: Essay | None, widget: type[forms.TextInput] = forms.TextInput
) -> dict[str, forms.Field]:
    """Filled with the essay's present marks. Until there is an essay, its criteria are unknown."""

    def field(label: str, initial: str = "", help_text: str = "") -> forms.Field:
        typed = widget({"autocomplete": "off"})
        return forms.CharField(
            label=label, initial=initial, help_text=help_text, required=False, widget=typed
        )

    if essay is None:
        return {OVERALL_FIELD: field("Mark", help_text="Leave it empty until there is one.")}
    result, rule = Result(essay), essay.assignment.scale.rule
    fields = {
        _criterion_field(number): field(grade.name, grade.mark_text)
        for number, grade in enumerate(result.criteria)
    }
    overall = "" if result.mark_is_mean else result.overall.mark_text
    if fields:
        rule += " Leave Overall empty to use the mean of the criteria."
    return fields | {OVERALL_FIELD: field("Overall" if fields else "Mark", overall, rule)}


class TakesMark(forms.BaseForm):
    """For a form that has the `mark_fields`."""

    def check_mark(self, scale: Scale) -> None:
        try:
            checked_mark(scale, *self._typed(scale))
        except ValidationError as refusal:
            field = OVERALL_FIELD if "mark" in refusal.message_dict else None
            self.add_error(field, ValidationError(refusal.messages))

    def save_mark(self, essay: Essay, by: User) -> None:
        if self.has_changed():  # Otherwise it stays the mark of whoever gave it.
            overall, criteria = self._typed(essay.assignment.scale)
            set_mark(essay, overall, by, criteria)

    def _typed(self, scale: Scale) -> tuple[str | None, dict[str, str | None]]:
        typed = {name: value or None for name, value in self.cleaned_data.items()}
        criteria = {name: typed.get(_criterion_field(n)) for n, name in enumerate(scale.criteria)}
        return typed.get(OVERALL_FIELD), criteria


class MarkForm(TakesMark, forms.Form):
    def __init__(self, essay: Essay, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.scale = essay.assignment.scale
        self.fields.update(mark_fields(essay))

    def clean(self) -> None:
        self.check_mark(self.scale)


def _criterion_field(number: int) -> str:
    return f"criterion_{number}"
