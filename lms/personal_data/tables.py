"""Describes the tables that hold a learner's data, and reads them as JSON."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Model, QuerySet

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    """Every column is exported unless it is omitted, so that a new one cannot be forgotten.

    Foreign keys are not: their numbers say nothing, and may stand for someone else.
    """

    model: type[Model]
    link: str = "learner"  # The path to the row that it is shown under.
    names: Mapping[str, str] = field(default_factory=dict)  # Paths to what its keys stand for.
    omit: Sequence[str] = ()
    parts: Mapping[str, "Table"] = field(default_factory=dict)

    def models(self) -> Iterator[type[Model]]:
        yield self.model
        for part in self.parts.values():
            yield from part.models()


def sections(tables: Mapping[str, Table], owner: Model) -> dict[str, list[Row]]:
    owners = type(owner)._base_manager.filter(pk=owner.pk)
    return {name: _read(table, owners)[owner.pk] for name, table in tables.items()}


def _read(table: Table, owners: QuerySet[Any]) -> dict[int, list[Row]]:
    """By owner. A query for each table, however many rows it has."""
    rows = table.model._base_manager.filter(**{f"{table.link}__in": owners}).order_by("pk")
    fields = table.model._meta.concrete_fields
    own = {f.name: f.name for f in fields if not f.is_relation and f.name not in table.omit}
    columns = {**table.names, **own}
    parts = {name: _read(part, rows) for name, part in table.parts.items()}
    found = defaultdict(list)
    for pk, owner, *values in rows.values_list("pk", table.link, *columns.values()):
        row = dict(zip(columns, map(_plain, values), strict=True))
        for name, part in table.parts.items():
            is_single = part.model._meta.get_field(part.link).one_to_one
            row[name] = next(iter(parts[name][pk]), None) if is_single else parts[name][pk]
        found[owner].append(row)
    return found


def _plain(value: object) -> object:
    if isinstance(value, bytes | memoryview):
        return {"base64": b64encode(value).decode()} if len(value) else None
    return value.isoformat() if isinstance(value, date) else value
