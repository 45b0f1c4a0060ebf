from datetime import datetime
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from essays.models.assignments import validate_year
from lms.models import Learner
from lms.models.courses import shown_name


class MomentField(forms.DateTimeField):
    def __init__(self, required: bool = False, **options: Any) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        super().__init__(required=required, widget=widget, **options)

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value:
            validate_year(value)


class _LongSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        """Django renders a template for each option, which is too slow for a thousand."""
        rows = ((pk, " selected" * (str(pk) == str(value)), label) for pk, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class LearnerField(forms.TypedChoiceField):
    def __init__(self, learners: QuerySet[Learner], **options: Any) -> None:
        rows = learners.values_list("pk", "name", "external_id", "told_apart_by")
        choices = [(pk, shown_name(*naming)) for pk, *naming in rows]
        super().__init__(
            choices=[("", "Choose a learner"), *choices],
            coerce=lambda pk: learners.get(pk=pk),
            widget=_LongSelect,
            **options,
        )
