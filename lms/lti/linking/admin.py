from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from lms.admin.base import FixedOnceSaved
from lms.lti.linking.contexts import check_can_leave, tie
from lms.lti.models.launches import Context
from lms.models import Course


class ContextForm(forms.ModelForm[Context]):
    class Meta:
        help_texts = {
            "external_id": "As the LMS sends it in a launch. It is easier to launch once, and "
            "then change the row that appears here.",
            "course": "Choose a course that was already in use here to tie the two together.",
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if field := self.fields.get("deployment"):
            vars(field)["label_from_instance"] = lambda each: f"{each.platform}: {each}"

    def clean_course(self) -> Course:
        course = self.cleaned_data["course"]
        if self.instance.pk and course != self.instance.course:
            check_can_leave(self.instance.course)
        return course


@admin.register(Context)
class ContextAdmin(FixedOnceSaved):
    form = ContextForm
    list_display = ["course", "platform", "external_id"]
    list_filter = ["deployment__platform"]
    list_select_related = ["course", "deployment__platform"]
    search_fields = ["course__title", "course__slug", "external_id"]
    fields = ["deployment", "external_id", "course"]
    fixed_fields = ["deployment", "external_id"]
    autocomplete_fields = ["course"]

    def save_model(self, request: HttpRequest, obj: Context, form: Any, change: bool) -> None:
        if not change:
            obj.save()
        elif "course" in form.changed_data:
            tie(obj, obj.course)
