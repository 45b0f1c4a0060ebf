from typing import Any

from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils import timezone

from lms.admin.base import FixedOnceSaved, PanelAdmin, subject_url
from lms.lti.models.launches import Context
from lms.lti.models.platforms import Deployment, Platform, RefusedHost
from lms.lti.platforms import checkup, dynamic, hosts
from lms.lti.platforms.admin.forms import ENDPOINTS, AddressedForm, NewPlatformForm
from lms.lti.platforms.tool import Tool

_MANAGE = "lti.change_platform"
_BLANKS = (
    "Leave these blank for Moodle and Canvas. For Open edX, give the token URL and key set URL "
    "that Studio shows."
)


@admin.register(Platform)
class PlatformAdmin(PanelAdmin):
    list_display = ["name", "product", "address", "state", "courses"]
    search_fields = ["name", "address", "client_id"]
    ordering = ["name"]
    list_before_template = "admin/lti/connect.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Platform]:
        return (
            super()
            .get_queryset(request)
            .annotate(
                course_count=Count("deployments__contexts"),
                has_refusals=Exists(RefusedHost.objects.filter(platform=OuterRef("pk"))),
            )
        )

    def state(self, platform: Any) -> str:
        if not platform.approved_at:
            return "Waiting for approval"
        if not platform.is_enabled:
            return "Switched off"
        return "A host was refused" if platform.has_refusals else "On"

    def courses(self, platform: Any) -> int:
        return platform.course_count

    def get_fieldsets(self, request: HttpRequest, obj: Platform | None = None) -> Any:
        kind = ["product", "is_enabled"] if obj else ["preset"]
        endpoints = {
            "fields": [*ENDPOINTS, "token_audience"],
            "description": "" if obj else _BLANKS,
        }
        return [
            (None, {"fields": ["name", *kind, "address", "client_id"]}),
            ("Endpoints", endpoints),
            ("Limits", {"fields": ["other_hosts", "framing_hosts", "accepts_new_deployments"]}),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **options: Any) -> Any:
        options["form"] = AddressedForm if obj else NewPlatformForm
        return super().get_form(request, obj, *args, **options)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name.endswith("_url"):
            options["assume_scheme"] = "https"
        return super().formfield_for_dbfield(db_field, request, **options)

    def save_model(self, request: HttpRequest, obj: Platform, form: Any, change: bool) -> None:
        if not change:  # Staff have just typed all that there is to approve.
            obj.approved_at = timezone.now()
        super().save_model(request, obj, form, change)
        obj.refused_hosts.filter(origin__in=obj.service_origins).delete()

    def response_add(self, request: HttpRequest, obj: Platform, *args: Any) -> HttpResponse:
        self.message_user(request, f"Added “{obj}”. Now check the connection.", "success")
        return redirect(subject_url(obj))

    def has_delete_permission(self, request: HttpRequest, obj: Platform | None = None) -> bool:
        """Its people would lose their way back to their work. It can be switched off instead."""
        has_courses = obj and Context.objects.filter(deployment__platform=obj).exists()
        return not has_courses and super().has_delete_permission(request, obj)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        return super().add_view(request, form_url, {"panels": [_our_details(request)]})

    def panels(self, request: HttpRequest, obj: Platform) -> list[str]:
        state = render_to_string("admin/lti/platform.html", {"platform": obj}, request)
        return [state, _our_details(request, obj.product)]

    def get_urls(self) -> list[URLPattern]:
        buttons = {"approve": self._approve, "host": self._settle_host, "check": self._check}
        own = [self.post_url(name, view, _MANAGE) for name, view in buttons.items()]
        return [*own, *super().get_urls()]

    def _approve(self, request: HttpRequest, platform: Platform) -> HttpResponse:
        dynamic.approve(platform)
        self.log_change(request, platform, f"Approved {', '.join(platform.service_origins)}.")
        self.message_user(request, f"Approved “{platform}”. Now check the connection.", "success")
        return redirect(subject_url(platform))

    def _settle_host(self, request: HttpRequest, platform: Platform) -> HttpResponse:
        for refused in platform.refused_hosts.all():
            if refused.origin == request.POST.get("allow"):
                hosts.allow(refused)
                self.log_change(request, platform, f"Allowed {refused}.")
                self.message_user(request, f"Lingauge may now call {refused}.", "success")
            elif refused.origin == request.POST.get("dismiss"):
                refused.delete()
        return redirect(subject_url(platform))

    def _check(self, request: HttpRequest, platform: Platform) -> HttpResponse:
        for subject, fault in checkup.check(platform):
            level = "error" if fault else "success"
            self.message_user(request, f"{subject}: {fault or 'in order.'}", level)
        return redirect(subject_url(platform))


@admin.register(Deployment)
class DeploymentAdmin(FixedOnceSaved):
    list_display = ["external_id", "platform", "is_enabled"]
    list_filter = ["platform"]
    search_fields = ["external_id"]
    fixed_fields = ["platform", "external_id"]

    def has_delete_permission(self, request: HttpRequest, obj: Deployment | None = None) -> bool:
        return not (obj and obj.contexts.exists()) and super().has_delete_permission(request, obj)


def _our_details(request: HttpRequest, product: str = "") -> str:
    return render_to_string("admin/lti/tool.html", {"tool": Tool.at(request), "product": product})
