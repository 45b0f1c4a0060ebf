from django.contrib import admin
from django.http import HttpRequest
from django.template.loader import render_to_string
from unfold.admin import TabularInline

from comprehension.models import Guess, Hit, Sentence, Submission, Text
from lms.admin.base import FixedOnceSaved, PanelAdmin, RecordAdmin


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
    list_display = ["title", "course", "created_at"]
    list_filter = ["course"]
    search_fields = ["title"]
    fixed_fields = ["course"]


@admin.register(Sentence)
class SentenceAdmin(PanelAdmin):
    list_display = ["foreign", "english", "text", "is_playable"]
    list_filter = ["text__course", "is_playable"]
    list_select_related = ["text"]
    search_fields = ["foreign", "english"]
    autocomplete_fields = ["text"]

    def has_change_permission(self, request: HttpRequest, obj: Sentence | None = None) -> bool:
        # HITs refer to its tokens by number.
        return super().has_change_permission(request, obj) and not (obj and obj.hits.exists())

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
