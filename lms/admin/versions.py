from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern

from lms import training
from lms.admin.base import RecordAdmin, subject_url
from lms.models import ModelVersion
from lms.panels import render_panels
from lms.registry import Hook


@admin.register(ModelVersion)
class ModelVersionAdmin(RecordAdmin):
    list_display = ["__str__", "live", "preset", "created_at", "created_by"]
    list_filter = ["predictor"]
    list_select_related = ["predictor", "created_by"]
    fields = [
        "preset",
        "created_at",
        "created_by",
        "format_version",
        "data_fingerprint",
        "resources",
    ]

    @admin.display(boolean=True)
    def live(self, version: ModelVersion) -> bool:
        return version.is_live

    def get_urls(self) -> list[URLPattern]:
        return [self.post_url("publish", self._publish), *super().get_urls()]

    def panels(self, request: HttpRequest, obj: ModelVersion) -> list[str]:
        context = {"version": obj, "figures": training.figures_of(obj)}
        return [
            render_to_string("admin/lms/version.html", context, request),
            *render_panels(Hook.VERSION_PANEL, request, obj),
        ]

    def _publish(self, request: HttpRequest, version: ModelVersion) -> HttpResponse:
        try:
            if problem := training.why_unusable(version):
                raise ValidationError(problem)
            training.make_live(version)
        except ValidationError as refusal:
            self.message_user(request, refusal.messages[0], "error")
        else:
            self.log_change(request, version, "Made it live.")
            self.message_user(request, f"Version {version.number} is live.", "success")
        return redirect(subject_url(version.predictor.subject))
