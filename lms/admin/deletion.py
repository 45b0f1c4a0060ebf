"""What deleting a row takes with it, as counts. Listing a course's play would take megabytes."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib.admin import AdminSite
from django.db.models import PROTECT, RESTRICT, Model, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst

from lms.people.relations import cascade, rows_leading_to

_OBSTACLES_NAMED = 10


def counted_deletion(
    rows: Sequence[Model], model: type[Model], request: HttpRequest, site: AdminSite
) -> tuple[list[str], dict[str, int], set[str], list[str]]:
    """As `ModelAdmin.get_deleted_objects`: the rows, the counts, and what stands in the way."""
    counts: dict[type[Model], int] = {}
    doomed = list(cascade(model._base_manager.filter(pk__in=[row.pk for row in rows])))
    for found in doomed:
        # Several paths may lead to the same rows.
        counts[found.model] = max(counts.get(found.model, 0), found.count())
    forbidden = {
        str(each._meta.verbose_name)
        for each in counts
        if site.is_registered(each)
        and not site.get_model_admin(each).has_delete_permission(request)
    }
    if not all(site.get_model_admin(model).has_delete_permission(request, row) for row in rows):
        forbidden.add(str(model._meta.verbose_name))
    named = {str(each._meta.verbose_name_plural): count for each, count in counts.items()}
    return list(map(str, rows)), named, forbidden, list(_obstacles(doomed))


def _obstacles(doomed: Sequence[QuerySet[Any]]) -> Iterator[str]:
    for found in doomed:
        restricting = (_spared(rows, doomed) for rows in rows_leading_to(found, RESTRICT))
        for rows in (*rows_leading_to(found, PROTECT), *restricting):
            kind, count = capfirst(rows.model._meta.verbose_name), rows.count()
            yield from (f"{kind}: {row}" for row in (rows[:_OBSTACLES_NAMED] if count else ()))
            if count > _OBSTACLES_NAMED:
                yield f"and {count - _OBSTACLES_NAMED:,} more"


def _spared(rows: QuerySet[Any], doomed: Sequence[QuerySet[Any]]) -> QuerySet[Any]:
    for found in doomed:
        if found.model is rows.model:
            rows = rows.exclude(pk__in=found)
    return rows
