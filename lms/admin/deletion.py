"""What deleting a row takes with it, as counts. Listing a course's play would take megabytes."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.contenttypes.fields import GenericRelation
from django.db.models import CASCADE, ManyToOneRel, Model, QuerySet
from django.http import HttpRequest


def counted_deletion(
    rows: Sequence[Model], model: type[Model], request: HttpRequest, site: AdminSite
) -> tuple[list[str], dict[str, int], set[str], list[str]]:
    """As `ModelAdmin.get_deleted_objects`, for a model whose cascade nothing protects."""
    counts: dict[type[Model], int] = {}
    for found in _cascade(model._base_manager.filter(pk__in=[row.pk for row in rows])):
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


def _cascade(rows: QuerySet[Any]) -> Iterator[QuerySet[Any]]:
    if not rows.exists():
        return
    yield rows
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.on_delete is CASCADE:
            owned = link.field.model._base_manager.filter(**{f"{link.field.name}__in": rows})
            yield from _cascade(owned)
        elif isinstance(link, GenericRelation):
            yield from _cascade(link.bulk_related_objects(list(rows)))
