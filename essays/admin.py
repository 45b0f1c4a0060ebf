from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.widgets import UnfoldAdminDecimalFieldWidget

from essays import marking
from essays.models import Assignment, Essay, Scale
from lms.admin.base import FixedOnceSaved, SubjectAdmin, provenance
from lms.models import Course


class ScaleForm(forms.ModelForm[Scale]):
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
    list_display = ["title", "slug", "minimum", "maximum", "step"]
    search_fields = ["title", "slug"]
    fields = ["title", "slug", ("minimum", "maximum", "step"), "courses"]
    prepopulated_fields = {"slug": ["title"]}
    autocomplete_fields = ["courses"]


@admin.register(Assignment)
class AssignmentAdmin(FixedOnceSaved):
    list_display = ["title", "course", "scale", "created_at"]
    list_filter = ["course"]
    search_fields = ["title", "slug"]
    fields = ["course", "title", "slug", "prompt", "scale"]
    fixed_fields = ["course", "scale"]
    prepopulated_fields = {"slug": ["title"]}
    autocomplete_fields = ["course", "scale"]


class EssayForm(forms.ModelForm[Essay]):
    mark_value = forms.FloatField(
        label="Mark",
        required=False,
        widget=UnfoldAdminDecimalFieldWidget,
        help_text="The teacher's mark. Leave it empty until there is one.",
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["mark_value"] = self.instance.mark_value

    def clean(self) -> None:
        super().clean()
        assignment, mark = map(self.cleaned_data.get, ["assignment", "mark_value"])
        if assignment and mark is not None:
            assignment.scale.check_mark(mark, "mark_value")


@admin.register(Essay)
class EssayAdmin(FixedOnceSaved):
    form = EssayForm
    list_display = ["learner", "assignment", "word_count", "mark", "score", "created_at"]
    list_filter = ["assignment__course", "assignment"]
    search_fields = ["learner__name", "learner__external_id"]
    fixed_fields = ["assignment", "learner"]
    autocomplete_fields = ["assignment", "learner"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Essay]:
        return Essay.objects.with_results().select_related("assignment").order_by("-pk")

    def get_readonly_fields(self, request: HttpRequest, obj: Essay | None = None) -> list[str]:
        return ["paragraphs", "score"]

    def get_fields(self, request: HttpRequest, obj: Essay | None = None) -> list[str]:
        if obj:  # Its mark, its score and any model that learned from it are about this text.
            return ["assignment", "learner", "paragraphs", "mark_value", "score"]
        return ["assignment", "learner", "text", "mark_value"]

    @admin.display(description="Text")
    def paragraphs(self, essay: Essay) -> str:
        return format_html('<div style="white-space: pre-wrap">{}</div>', essay.text)

    def panels(self, request: HttpRequest, obj: Essay) -> list[str]:
        return [provenance(request, obj.assignment.course)]

    def save_model(self, request: Any, obj: Essay, form: EssayForm, change: bool) -> None:
        if not change:
            marking.hand_in(obj)
        if "mark_value" in form.changed_data:
            marking.set_mark(obj, form.cleaned_data["mark_value"], request.user)
