"""Finds the rows that point at a row, in whichever app's tables they are."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib.contenttypes.fields import GenericRelation
from django.db.models import CASCADE, ManyToOneRel, Model, QuerySet
from django.utils.text import capfirst

_TEACHERS_WORDS = {
    "HITs": "sentences played",
    "readings": "pages read",
    "reports": "reports of a wrong translation",
    "aliases": "names and IDs in your files",
}


class Dependents(NamedTuple):
    field: str
    rows: QuerySet[Any]
    is_hidden: bool

    @property
    def name(self) -> str:
        name = str(self.rows.model._meta.verbose_name_plural)
        return _TEACHERS_WORDS.get(name, name)


def dependents_of(row: Model) -> list[Dependents]:
    """One for each foreign key, those of one-to-one and many-to-many fields included."""
    return [
        Dependents(
            link.field.name,
            link.field.model._base_manager.filter(**{link.field.name: row}),
            link.hidden,
        )
        for link in row._meta.get_fields(include_hidden=True)
        if isinstance(link, ManyToOneRel)
    ]


def counted(*rows: Model) -> list[tuple[str, list[int]]]:
    """For a preview: each kind of row that any of them has, with how many each has.

    Hidden relations are bookkeeping, which would mean nothing to a teacher.
    """
    table = [
        (capfirst(kind[0].name), [each.rows.count() for each in kind])
        for kind in zip(*map(dependents_of, rows), strict=True)
        if not kind[0].is_hidden
    ]
    return [(name, counts) for name, counts in table if any(counts)]


def cascade(rows: QuerySet[Any]) -> Iterator[QuerySet[Any]]:
    """The rows, and all that deleting them would take along."""
    if not rows.exists():
        return
    yield rows
    for owned in rows_leading_to(rows, CASCADE):
        yield from cascade(owned)
    for link in rows.model._meta.private_fields:
        if isinstance(link, GenericRelation):
            yield from cascade(link.bulk_related_objects(list(rows)))


def rows_leading_to(rows: QuerySet[Any], on_delete: object) -> Iterator[QuerySet[Any]]:
    """For each foreign key with this rule, the rows in which it points at one of these."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.on_delete is on_delete:
            yield link.field.model._base_manager.filter(**{f"{link.field.name}__in": rows})
