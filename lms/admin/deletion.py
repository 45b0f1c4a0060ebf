"""What deleting a row takes with it, as counts. Listing a course's play would take megabytes."""

from collections.abc import Sequence

from django.contrib.admin import AdminSite
from django.db.models import Model
from django.http import HttpRequest

from lms.people.relations import cascade


def counted_deletion(
    rows: Sequence[Model], model: type[Model], request: HttpRequest, site: AdminSite
) -> tuple[list[str], dict[str, int], set[str], list[str]]:
    """As `ModelAdmin.get_deleted_objects`, for a model whose cascade nothing protects."""
    counts: dict[type[Model], int] = {}
    for found in cascade(model._base_manager.filter(pk__in=[row.pk for row in rows])):
        # Several paths may lead to the same rows.
        counts[found.model] = max(counts.get(found.model, 0), found.count())
    forbidden = {
        str(each._meta.verbose_name)
        for each in counts
        if site.is_registered(each)
        and not site.get_model_admin(each).has_delete_permission(request)
    }
    named = {str(each._meta.verbose_name_plural): count for each, count in counts.items()}
    return list(map(str, rows)), named, forbidden, []
