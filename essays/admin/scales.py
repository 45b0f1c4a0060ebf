from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminTextareaWidget

from essays.apps import KIND
from essays.models import Assignment, Scale
from lms.admin.base import SubjectAdmin
from lms.models import Course, ModelVersion


class LinesField(forms.Field):
    """A list of names, typed one to a line."""

    def __init__(self, name: str) -> None:
        about = f"One to a line. {Scale._meta.get_field(name).help_text}"  # type: ignore[union-attr]
        widget = UnfoldAdminTextareaWidget({"rows": 6})
        super().__init__(required=False, widget=widget, help_text=about)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class ScaleForm(forms.ModelForm[Scale]):
    labels = LinesField("labels")
    criteria = LinesField("criteria")

    def clean_courses(self) -> QuerySet[Course]:
        courses = self.cleaned_data["courses"]
        # Their marks would go on training a model that they no longer share.
        users = Assignment.objects.filter(scale=self.instance.pk or 0).exclude(course__in=courses)
        if user := users.first():
            raise forms.ValidationError(f"“{user.course}” still sets “{user}” on this scale.")
        return courses


@admin.register(Scale)
class ScaleAdmin(SubjectAdmin):
    form = ScaleForm
    list_display = ["title", "slug", "marks", "criteria_names"]
    search_fields = ["title", "slug"]
    fields = ["title", "slug", ("minimum", "maximum", "step"), "labels", "criteria", "courses"]
    prepopulated_fields = {"slug": ["title"]}
    autocomplete_fields = ["courses"]

    def save_model(self, request: HttpRequest, obj: Scale, form: Any, change: bool) -> None:
        same_ends = Scale.objects.filter(pk=obj.pk, minimum=obj.minimum, maximum=obj.maximum)
        if change and not same_ends.exists() and ModelVersion.objects.live_for(obj, KIND):
            advice = "Scores keep to the scale's earlier range until you retrain its model."
            self.message_user(request, advice, "warning")
        super().save_model(request, obj, form, change)

    def marks(self, scale: Scale) -> str:
        return scale.span if scale.labels else f"{scale.span}, in steps of {scale.step:g}"

    @admin.display(description="Criteria")
    def criteria_names(self, scale: Scale) -> str:
        return ", ".join(scale.criteria)
