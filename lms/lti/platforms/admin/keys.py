from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from lms.admin.base import RecordAdmin
from lms.lti.models.platforms import SigningKey
from lms.lti.platforms import keys
from lms.pages import refusals_told

_MANAGE = "lti.change_signingkey"
_LIST = "admin:lti_signingkey_changelist"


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

    def panels(self, request: HttpRequest, obj: SigningKey) -> list[str]:
        return [render_to_string("admin/lti/key.html", {"key": obj}, request)]

    def get_urls(self) -> list[URLPattern]:
        rotate = self.admin_site.admin_view(require_POST(self._rotate))
        return [
            path("rotate/", rotate, name="lti_signingkey_rotate"),
            self.post_url("drop", self._drop, _MANAGE),
            *super().get_urls(),
        ]

    def _rotate(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm(_MANAGE):
            raise PermissionDenied
        with refusals_told(request):
            self.log_addition(request, keys.rotate(), "Made it, to take over.")
            self.message_user(
                request, "The new key is published. It signs from tomorrow.", "success"
            )
        return redirect(_LIST)

    def _drop(self, request: HttpRequest, key: SigningKey) -> HttpResponse:
        keys.drop(key)
        self.log_deletions(request, [key])
        self.message_user(request, f"Dropped the key {key}.", "success")
        return redirect(_LIST)
