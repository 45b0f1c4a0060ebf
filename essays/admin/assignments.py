from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from essays.models import Assignment
from essays.writing.assignments import set_assignment
from lms.admin.base import FixedOnceSaved


@admin.register(Assignment)
class AssignmentAdmin(FixedOnceSaved):
    list_display = ["title", "course", "scale", "language", "created_at"]
    list_filter = ["course"]
    search_fields = ["title", "slug"]
    fields = ["course", "title", "slug", "prompt", "language", "scale", "is_written_here"]
    fixed_fields = ["course", "scale"]
    prepopulated_fields = {"slug": ["title"]}
    autocomplete_fields = ["course", "scale"]

    def save_model(self, request: HttpRequest, obj: Assignment, form: Any, change: bool) -> None:
        set_assignment(obj)
        if obj.note:
            self.message_user(request, obj.note, "warning")
