"""For the queries of every round of the game, which Django takes longer to build than to run."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet

Row = TypeVar("Row")
Argument = int | str | Collection[int] | Collection[str] | None

_LARGEST_INTEGER = 2**63 - 1
_ROWS_AT_ONCE = 500


class _Placeholder(Expression):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number  # Of the argument that it stands for.

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Has `build`'s SQL made once, and returns a function that fetches its rows.

    `build` gets placeholders, which it may only pass to lookups. The arguments are integers,
    strings, or collections of them for `__in`. None matches nothing.
    """
    return _prepared(build, "")


def prepared_for_share(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Nobody can change the rows until the transaction ends, but others can hold them likewise."""
    return _prepared(build, " FOR SHARE")


def _prepared(build: Callable[..., QuerySet[Any, Row]], lock: str) -> Callable[..., list[Row]]:
    @cache
    def compiled(vendor: str, count: int) -> tuple[Any, ...]:
        rows = build(*map(_Placeholder, range(count)))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        # SQLite has no row locks, and needs none: it has one writer at a time.
        sql += lock if compiler.connection.features.has_select_for_update else ""
        return rows, compiler, sql.split("%s"), parameters

    def fetch(*given: Argument) -> list[Row]:
        arguments = [a if isinstance(a, int | str | None) else list(a) for a in given]
        if any(map(_is_unusual, arguments)):
            return list(build(*arguments))
        connection = connections[DEFAULT_DB_ALIAS]
        template, compiler, pieces, parameters = compiled(connection.vendor, len(arguments))
        values = [arguments[p.number] if isinstance(p, _Placeholder) else p for p in parameters]
        # Django still runs it and makes the rows, through copies that are this thread's own.
        query, compiler = copy(template.query), copy(compiler)
        compiler.connection, compiler.as_sql = connection, lambda: _filled(pieces, values)
        query.get_compiler = lambda *_, **__: compiler
        rows: Any = QuerySet(template.model, query, DEFAULT_DB_ALIAS)
        rows._fields = template._fields
        return list(template._iterable_class(rows))

    return fetch


def _filled(pieces: list[str], values: list[Any]) -> tuple[str, list[Any]]:
    sql, flat = pieces[0], []
    for value, piece in zip(values, pieces[1:], strict=True):
        items = value if isinstance(value, list) else [value]
        sql += _places(len(items)) + piece
        flat += items
    return sql, flat


def _places(count: int) -> str:
    return ", ".join(["%s"] * count)


def _is_unusual(argument: object) -> bool:
    """SQL cannot hold it, so it is left to Django."""
    return argument == [] or (isinstance(argument, int) and abs(argument) > _LARGEST_INTEGER)


def insert(
    model: type[Model], rows: Iterable[Mapping[str, Any]], replacing: Sequence[str] = ()
) -> None:
    """`bulk_create`, with no objects. Each row names the same fields, and has no default filled in.

    A row takes the place of one that has the same values in the unique fields `replacing`.
    """
    connection, waiting = connections[DEFAULT_DB_ALIAS], iter(rows)
    quote, field_named = connection.ops.quote_name, model._meta.get_field
    while batch := list(islice(waiting, _ROWS_AT_ONCE)):
        fields: dict[str, Any] = {name: field_named(name) for name in batch[0]}
        columns = {name: quote(field.column) for name, field in fields.items()}
        places = ", ".join([f"({_places(len(fields))})"] * len(batch))
        sql = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns.values())})"
        sql += f" VALUES {places}"
        if replacing:
            changes = (
                f"{c} = excluded.{c}" for name, c in columns.items() if name not in replacing
            )
            sql += f" ON CONFLICT ({', '.join(columns[name] for name in replacing)})"
            sql += f" DO UPDATE SET {', '.join(changes)}"
        values = [
            field.get_db_prep_save(row[name], connection)
            for row in batch
            for name, field in fields.items()
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
