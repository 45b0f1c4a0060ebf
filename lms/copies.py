"""Copies rows, in whichever app's tables they are."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from django.db.models import Case, ManyToOneRel, Model, When

_Row = TypeVar("_Row", bound=Model)
_ROWS_AN_UPDATE = 200


def copy_of(row: _Row, **changes: Any) -> _Row:
    """Not saved yet."""
    fields = (field for field in row._meta.concrete_fields if not field.primary_key)
    copy = type(row)(**{field.attname: getattr(row, field.attname) for field in fields})
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy


def repoint(
    model: type[Model], copies: Mapping[int, int], but: Collection[type[Model]] = ()
) -> None:
    """Makes every foreign key to one of these rows lead to its copy."""
    pairs = list(copies.items())
    for link in model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.field.model not in but:
            for start in range(0, len(pairs), _ROWS_AN_UPDATE):
                _repoint(link, pairs[start : start + _ROWS_AN_UPDATE])


def _repoint(link: ManyToOneRel, pairs: Iterable[tuple[int, int]]) -> None:
    name, copies = link.field.name, dict(pairs)
    rows = link.field.model._default_manager.filter(**{f"{name}__in": list(copies)})
    # Most have nothing that leads to them, such as the sentences that nobody has played.
    if used := set(rows.order_by().values_list(link.field.attname, flat=True).distinct()):
        rows.update(**{name: Case(*(When(**{name: old}, then=copies[old]) for old in used))})
