from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from essays.marking.logged import log_removal
from essays.models import Assignment, Essay
from essays.writing.assignments import set_assignment
from lms.admin.base import FixedOnceSaved
from lms.pages import user_of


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

    def delete_model(self, request: HttpRequest, obj: Assignment) -> None:
        self.delete_queryset(request, Assignment.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Assignment]) -> None:
        essays = Essay.objects.filter(assignment__in=queryset)
        essays.lock()
        for essay in essays.marked().prefetch_related("assignment__course", "assignment__scale"):
            log_removal(essay, user_of(request))
        super().delete_queryset(request, queryset)
