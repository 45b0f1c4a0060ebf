from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from unfold.admin import TabularInline

from comprehension.models import Guess, Hit, Sentence, Submission, Text
from comprehension.texts import editions, shelf
from lms.admin.base import FixedOnceSaved, RecordAdmin


class RecordInline(TabularInline):
    can_delete = False
    hide_title = True

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.display(description="Shown")
def shown_sentence(submission: Submission) -> str:
    return " ".join(piece.text for piece in submission.pieces)


@admin.register(Text)
class TextAdmin(FixedOnceSaved):
    list_display = ["title", "course", "is_published", "created_at"]
    list_filter = ["course", "is_published"]
    search_fields = ["title"]
    fixed_fields = ["course"]
    view_on_site = False

    def save_model(self, request: HttpRequest, obj: Text, form: Any, change: bool) -> None:
        if change:
            shelf.change(obj, **{field: getattr(obj, field) for field in form.changed_data})
        else:
            super().save_model(request, obj, form, change)


@admin.register(Sentence)
class SentenceAdmin(FixedOnceSaved):
    list_display = ["foreign", "english", "text", "is_playable"]
    list_filter = ["text__course", "is_playable"]
    list_select_related = ["text"]
    search_fields = ["foreign", "english"]
    autocomplete_fields = ["text"]
    fixed_fields = ["text"]
    view_on_site = False

    def get_readonly_fields(self, request: HttpRequest, obj: Sentence | None = None) -> list[str]:
        return ["foreign"] if obj and obj.hits.exists() else []

    def save_model(self, request: HttpRequest, obj: Sentence, form: Any, change: bool) -> None:
        course = obj.text.course
        with editions.editing(course):
            if not change:
                editions.create(course, [obj])
                return
            stored = Sentence.objects.get(pk=obj.pk)
            stored.starts_paragraph = obj.starts_paragraph
            stored.doubt, stored.awaits_links = "", False
            editions.revise(course, {stored: obj.wording})

    def delete_model(self, request: HttpRequest, obj: Sentence) -> None:
        super().delete_model(request, obj)
        editions.touch_texts([obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Sentence]) -> None:
        sentences = list(queryset)
        super().delete_queryset(request, queryset)
        editions.touch_texts(sentences)

    def panels(self, request: HttpRequest, obj: Sentence) -> list[str]:
        return [render_to_string("comprehension/played.html")] if obj.hits.exists() else []


class SubmissionInline(RecordInline):
    model = Submission
    fields = readonly_fields = ["round", shown_sentence, "points", "created_at"]
    ordering = ["round"]
    hide_title = False
    show_change_link = True


@admin.register(Hit)
class HitAdmin(RecordAdmin):
    list_display = ["__str__", "learner", "sentence", "rounds_played", "points", "finished_at"]
    list_filter = ["learner__course"]
    list_select_related = ["learner", "sentence"]
    search_fields = ["learner__name", "learner__external_id", "sentence__foreign"]
    fields = ["learner", "sentence", "points", "started_at", "finished_at"]
    inlines = [SubmissionInline]
    view_on_site = False


class GuessInline(RecordInline):
    model = Guess
    fields = ["foreign", "reference", "typed", "normal", "feedback", "points"]


@admin.register(Submission)
class SubmissionAdmin(RecordAdmin):
    list_display = ["__str__", "learner", "hit", "round", shown_sentence, "points"]
    list_filter = ["hit__learner__course"]
    list_select_related = ["hit__learner"]
    search_fields = ["hit__learner__name", "hit__learner__external_id"]
    fields = readonly_fields = ["hit", "round", shown_sentence, "points", "created_at"]
    inlines = [GuessInline]

    @admin.display(ordering="hit__learner")
    def learner(self, submission: Submission) -> str:
        return str(submission.hit.learner)
