from datetime import time
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import DateTimeField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from unfold.admin import ModelAdmin

from lms.models import ApiKey


class DayOrMomentField(forms.SplitDateTimeField):
    """A date with no time means the start of that day."""

    def compress(self, data_list: Any) -> Any:
        return super().compress((data_list[0], data_list[1] or time.min) if data_list else None)


class ApiKeyForm(forms.ModelForm[ApiKey]):
    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        if not (given.get("courses", True) or given.get("may_create_courses")):
            self.add_error("courses", "Choose a course, or let the key create its own.")


@admin.register(ApiKey)
class ApiKeyAdmin(ModelAdmin):
    form = ApiKeyForm
    list_display = ["name", "prefix", "access", "state", "last_used_at", "expires_at"]
    list_filter = ["courses", "is_read_only"]
    search_fields = ["name", "prefix"]
    autocomplete_fields = ["courses"]
    formfield_overrides = {DateTimeField: {"form_class": DayOrMomentField}}
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["prefix", "created_at", "last_used_at", "revoked_at"] if obj else []

    @admin.display(ordering="is_read_only")
    def access(self, key: ApiKey) -> str:
        return "Read" if key.is_read_only else "Read and write"

    def state(self, key: ApiKey) -> str:
        return "Revoked" if key.revoked_at else "Expired" if key.has_expired else "Working"

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        if change:  # Only what was edited, so that a revocation a moment ago is not undone.
            obj.save(update_fields=set(form.changed_data) - {"courses"})
        else:
            vars(obj)["secret"] = obj.generate_secret()
            obj.save()

    def response_add(self, request: HttpRequest, obj: ApiKey, *args: Any) -> HttpResponse:
        # Shown in the reply itself: a message would pass through a cookie or the session table.
        context = {"title": "New API key", "key": obj, "secret": vars(obj)["secret"]}
        return render(
            request, "admin/lms/new_key.html", self.admin_site.each_context(request) | context
        )

    @admin.action(description="Revoke selected API keys", permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys.filter(revoked_at=None):
            key.revoked_at = timezone.now()
            key.save(update_fields=["revoked_at"])
            self.log_change(request, key, "Revoked it.")
            self.message_user(request, f"Revoked “{key}”.", "success")
