from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from essays.marking.forms import TakesMark, mark_fields
from essays.marking.logged import log_removal
from essays.marking.marks import lock
from essays.marking.panels import essay_context
from essays.models import Essay
from essays.results import Result
from essays.writing.handing_in import hand_in
from lms.admin.base import FixedOnceSaved, provenance
from lms.pages import user_of
from lms.results import results_changed


class EssayForm(TakesMark, forms.ModelForm[Essay]):
    def clean(self) -> None:
        super().clean()
        if assignment := self.cleaned_data.get("assignment"):
            self.check_mark(assignment.scale)
            self.check_nothing_is_unseen(self.instance)


@admin.register(Essay)
class EssayAdmin(FixedOnceSaved):
    list_display = [
        *("learner", "assignment", "word_count", "teachers_mark", "models_score", "flags"),
        "handed_in_at",
    ]
    list_filter = ["assignment__course", "assignment"]
    search_fields = ["learner__name", "learner__external_id"]
    fixed_fields = ["assignment", "learner"]
    autocomplete_fields = ["assignment", "learner"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Essay]:
        return Essay.objects.with_results().select_related("assignment__scale").order_by("-pk")

    def get_object(self, request: HttpRequest, *args: Any, **options: Any) -> Essay | None:
        essay = super().get_object(request, *args, **options)
        if essay and request.method == "POST":  # Read it again, now that nobody else can change it.
            lock(essay.pk)
            return super().get_object(request, *args, **options)
        return essay

    def get_fields(self, request: HttpRequest, obj: Essay | None = None) -> list[str]:
        if obj is None:
            return ["assignment", "learner", "text", *mark_fields(None)]
        # No text: its mark, its score and any model that learned from it are about the one it has.
        marks = mark_fields(obj) if self.has_change_permission(request, obj) else {}
        return ["assignment", "learner", *marks]

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **options: Any) -> Any:
        fields = mark_fields(obj, UnfoldAdminTextInputWidget, UnfoldAdminTextareaWidget)
        form = type("EssayForm", (EssayForm,), {**fields})
        return super().get_form(request, obj, *args, **options | {"form": form})

    @admin.display(description="Mark", ordering="mark__value")
    def teachers_mark(self, essay: Essay) -> str:
        return Result(essay).overall.mark_text

    @admin.display(description="Score", ordering="score__value")
    def models_score(self, essay: Essay) -> str:
        grade = Result(essay).overall
        return grade.score_text + (f" ({grade.interval_text})" if grade.interval_text else "")

    def flags(self, essay: Essay) -> str:
        return ", ".join(Result(essay).flags)

    def panels(self, request: HttpRequest, obj: Essay) -> list[str]:
        return [
            provenance(request, obj.assignment.course),
            render_to_string("admin/essays/essay.html", essay_context(obj), request),
        ]

    def delete_model(self, request: HttpRequest, obj: Essay) -> None:
        self.delete_queryset(request, Essay.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Essay]) -> None:
        released = list(queryset.filter(release__isnull=False).select_related("learner__course"))
        for essay in queryset:
            log_removal(essay, user_of(request))
        super().delete_queryset(request, queryset)
        for essay in released:
            results_changed(essay.learner.course, "essay", [essay.learner_id])

    def save_model(self, request: HttpRequest, obj: Essay, form: EssayForm, change: bool) -> None:
        if not change:
            hand_in(obj)
        form.save_mark(obj, user_of(request))
