from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from lms import registry
from lms.admin.base import FixedOnceSaved, provenance
from lms.models import Group, Learner
from lms.panels import render_panels
from lms.personal_data.erasure import erase
from lms.personal_data.exporting import export
from lms.registry import Hook

_TO_EXPORT = ["lms.view_course", "lms.view_learner"]  # These open all their work on the site too.


class LearnerForm(forms.ModelForm[Learner]):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields.get("groups")  # Staff who may only view have no fields.
        if field and self.instance.pk:
            field.queryset = self.instance.course.groups.all()
        elif field:
            field.queryset = Group.objects.select_related("course").order_by("course", "name")
            field.label_from_instance = lambda group: f"{group.course}: {group}"

    def clean_groups(self) -> QuerySet[Group]:
        groups, course = self.cleaned_data["groups"], self.cleaned_data.get("course")
        if course and (stray := groups.exclude(course=course).first()):
            raise forms.ValidationError(f"{stray} is a group of another course.")
        return groups


@admin.register(Learner)
class LearnerAdmin(FixedOnceSaved):
    form = LearnerForm
    list_display = ["__str__", "external_id", "course", "is_simulated", "is_trial", "created_at"]
    list_filter = ["course", "is_active", "is_simulated", "is_trial"]
    list_select_related = ["course"]
    search_fields = ["name", "external_id", "email"]
    fields = [
        "course",
        "external_id",
        "name",
        "email",
        "first_language",
        "groups",
        "is_active",
        "user",
    ]
    fixed_fields = ["course"]
    autocomplete_fields = ["course", "user"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        registry.call(Hook.REGROUPED, form.instance.course)

    def panels(self, request: HttpRequest, obj: Learner) -> list[str]:
        context = {
            "learner": obj,
            "may_export": request.user.has_perms(_TO_EXPORT),
            "may_erase": self.has_delete_permission(request, obj),
        }
        return [
            provenance(request, obj.course),
            *render_panels(Hook.LEARNER_PANEL, request, obj),
            render_to_string("admin/lms/personal_data.html", context, request),
        ]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_GET(self._export))
        return [path("<int:pk>/export/", view, name="lms_learner_export"), *super().get_urls()]

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        """Django's entry would keep their name. The erasure is logged as a sensitive act."""

    def delete_model(self, request: Any, obj: Learner) -> None:
        erase(obj, request.user)

    @transaction.atomic
    def delete_queryset(self, request: Any, queryset: QuerySet[Learner]) -> None:
        for learner in queryset.order_by("course", "pk"):
            erase(learner, request.user)

    def response_delete(self, request: HttpRequest, obj_display: str, obj_id: int) -> HttpResponse:
        told = (
            "The learner is erased. A job now takes them out of any model that learned from them."
        )
        self.message_user(request, told, "success")
        return redirect("admin:lms_learner_changelist")

    def _export(self, request: Any, pk: int) -> HttpResponse:
        if not request.user.has_perms(_TO_EXPORT):
            raise PermissionDenied
        learner = get_object_or_404(Learner, pk=pk)
        name = f"{learner.course.slug}-{learner.external_id}.json"
        return JsonResponse(
            export(learner, request.user),
            json_dumps_params={"indent": 2, "ensure_ascii": False},
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )
