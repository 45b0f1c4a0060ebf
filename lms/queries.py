"""For the queries of every round of the game, which Django takes longer to build than to run."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cache, partial
from itertools import count, islice
from typing import Any, TypeVar
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet

Row = TypeVar("Row")
Argument = int | str | Collection[int] | Collection[str] | None

_LARGEST_INTEGER = 2**63 - 1
_ROWS_AT_ONCE = 500
_numbers = count()


class _Placeholder(Expression):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number  # Of the argument that it stands for.

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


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
    def statement(vendor: str, arity: int) -> _Statement:
        kind = _PlannedStatement if vendor == "postgresql" else _Statement
        return kind(build, arity, lock)

    def fetch(*given: Argument) -> list[Row]:
        arguments = [a if isinstance(a, int | str | None) else list(a) for a in given]
        if any(map(_is_unusual, arguments)):
            return list(build(*arguments))
        connection = connections[DEFAULT_DB_ALIAS]
        return statement(connection.vendor, len(arguments)).rows(connection, arguments)

    return fetch


class _Statement:
    def __init__(self, build: Callable[..., Any], arity: int, lock: str) -> None:
        self.build, self._queryset = build, build(*map(_Placeholder, range(arity)))
        self._compiler = self._queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, self._parameters = self._compiler.as_sql()
        # SQLite has no row locks, and needs none: it has one writer at a time.
        sql += lock if self._compiler.connection.features.has_select_for_update else ""
        self._pieces: list[str] = sql.split("%s")
        columns = [column for column, *_ in self._compiler.select[: self._compiler.col_count]]
        converters = self._compiler.get_converters(columns)
        self._compiler.get_converters = lambda columns: converters

    def rows(self, connection: Any, arguments: list[Any]) -> list[Any]:
        """Django still runs it and makes the rows, through copies that are this thread's own."""
        query, compiler = copy(self._queryset.query), copy(self._compiler)
        compiler.connection, compiler.as_sql = connection, partial(self._sql, connection, arguments)
        query.get_compiler = lambda *_, **__: compiler
        queryset: Any = QuerySet(self._queryset.model, query, DEFAULT_DB_ALIAS)
        queryset._fields = self._queryset._fields
        return list(self._queryset._iterable_class(queryset))

    def _sql(self, connection: Any, arguments: list[Any]) -> tuple[str, list[Any]]:
        sql, values = self._pieces[0], []
        for parameter, piece in zip(self._parameters, self._pieces[1:], strict=True):
            value = (
                arguments[parameter.number] if isinstance(parameter, _Placeholder) else parameter
            )
            items = value if isinstance(value, list) else [value]
            sql += _places(len(items)) + piece
            values += items
        return sql, values


class _PlannedStatement(_Statement):
    """PostgreSQL too takes longer to plan these than to run them, so it keeps their plans."""

    def __init__(self, build: Callable[..., Any], arity: int, lock: str) -> None:
        super().__init__(build, arity, lock)
        self._name = f"{self._queryset.model._meta.model_name}_{next(_numbers)}"
        self._known_to: WeakSet[Any] = WeakSet()

    def _sql(self, connection: Any, arguments: list[Any]) -> tuple[str, list[Any]]:
        connection.close_if_health_check_failed()  # Now, or it might run on another connection.
        if connection.connection not in self._known_to:
            connection.validate_no_broken_transaction()
            with connection.cursor() as cursor, connection.wrap_database_errors:
                cursor.cursor.execute(*self._definition())
            self._known_to.add(connection.connection)
        return f"EXECUTE {self._name}({_places(len(arguments))})", arguments

    def _definition(self) -> tuple[str, list[Any]]:
        sql, constants = f"PREPARE {self._name} AS {self._pieces[0]}", []
        for parameter, piece in zip(self._parameters, self._pieces[1:], strict=True):
            if isinstance(parameter, _Placeholder):
                sql += f"${parameter.number + 1}{piece}"
            else:
                sql += f"%s{piece}"
                constants.append(parameter)
        return sql.replace(" IN ($", " = ANY($"), constants


def _places(many: int) -> str:
    return ", ".join(["%s"] * many)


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


def update(model: type[Model], changes: Mapping[str, Any], **equal: Any) -> int:
    """`filter(**equal).update(**changes)`, for the model's own fields and plain values."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    fields: dict[str, Any] = {name: model._meta.get_field(name) for name in (*changes, *equal)}
    settings = ", ".join(f"{quote(fields[name].column)} = %s" for name in changes)
    conditions = " AND ".join(
        f"{quote(fields[name].column)} {'IS' if value is None else '='} %s"
        for name, value in equal.items()
    )
    values = [*changes.items(), *equal.items()]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {quote(model._meta.db_table)} SET {settings} WHERE {conditions}",
            [fields[name].get_db_prep_save(value, connection) for name, value in values],
        )
        return cursor.rowcount
