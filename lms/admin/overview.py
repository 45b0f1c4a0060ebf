"""The admin's first page: every model, and the way to retrain it."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from lms import registry
from lms.admin.base import subject_url
from lms.admin_theme import MENU
from lms.archives import is_archived
from lms.health.checks import troubles_for_staff
from lms.lti.models.platforms import Platform
from lms.models import ModelVersion

_NEWEST_SHOWN = 15


def add_models(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    versions = ModelVersion.objects.select_related("predictor").defer("findings")
    rows = [
        {
            "kind": kind,
            "subject": subject,
            "url": subject_url(subject),
            "retrain_url": subject_url(subject, "retrain"),
            "live": versions.live_for(subject, name),
        }
        for name, kind in registry.MODEL_KINDS.items()
        if admin.site.get_model_admin(kind.subject).has_view_permission(request)
        for subject in kind.subject._default_manager.order_by("-pk")[:_NEWEST_SHOWN]
        if not is_archived(subject)
    ]
    notices = {"troubles": troubles_for_staff(), "platforms": Platform.objects.awaiting_staff()}
    return context | notices | {"models": rows, "app_list": _as_in_the_menu(context["app_list"])}


def _as_in_the_menu(apps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Django's own list has other names and another order, and two entries called Groups."""
    visible = {entry["model"]._meta.label_lower: entry for app in apps for entry in app["models"]}
    sections = []
    for title, items in MENU.items():
        entries = [visible[model] | {"name": name} for name, _, model in items if model in visible]
        if entries:
            sections.append({"name": title, "app_url": entries[0]["admin_url"], "models": entries})
    return sections
