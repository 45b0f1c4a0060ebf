from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from lms.admin.base import RecordAdmin
from lms.lti.models.platforms import SigningKey
from lms.lti.platforms import keys
from lms.pages import refusals_told


@admin.register(SigningKey)
class SigningKeyAdmin(RecordAdmin):
    list_display = ["kid", "state", "signs_from", "published_until"]
    fields = ["kid", "state", "created_at", "signs_from", "published_until"]
    list_before_template = "admin/lti/keys.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        return keys.published()

    def state(self, key: SigningKey) -> str:
        current = keys.signing_key()
        if key == current:
            return "Signing"
        return "Waiting to sign" if key.number > current.number else "Retiring"

    def get_urls(self) -> list[URLPattern]:
        return [
            self._button("rotate", keys.rotate, "Published a new key, which signs from tomorrow."),
            self._button("replace", keys.replace_all, "Replaced all keys with a new one."),
            *super().get_urls(),
        ]

    def _button(self, name: str, make_key: Callable[[], SigningKey], done: str) -> URLPattern:
        def handle(request: HttpRequest) -> HttpResponse:
            if not request.user.has_perm("lti.change_signingkey"):
                raise PermissionDenied
            with refusals_told(request):
                self.log_addition(request, make_key(), done)
                self.message_user(request, done, "success")
            return redirect("admin:lti_signingkey_changelist")

        view = self.admin_site.admin_view(require_POST(handle))
        return path(f"{name}/", view, name=f"lti_signingkey_{name}")
