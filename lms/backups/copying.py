"""Copies every row from one database to another that has the same tables."""

from collections.abc import Callable
from itertools import islice

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BinaryField, Model

_VALUES_AT_ONCE = 20_000  # SQLite takes 32,766 in a statement.
_FILES_AT_ONCE = 10


def copy_rows(
    source: BaseDatabaseWrapper, target: BaseDatabaseWrapper, report: Callable[[str, float], None]
) -> None:
    """Replaces the target's rows. The caller holds a transaction on each."""
    models = apps.get_models(include_auto_created=True)
    models = [model for model in models if not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    with target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for done, model in enumerate(models):
            report(f"Copying {model._meta.verbose_name_plural}", done / len(models))
            try:
                _copy_table(model, source, target)
            except (DataError, ValueError) as error:  # SQLite stores what PostgreSQL refuses.
                name = model._meta.verbose_name
                raise ValidationError(f"A {name} does not fit this database: {error}") from error
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        if target.vendor == "postgresql":  # Until it has counted, it plans as if for empty tables.
            cursor.execute(f"ANALYZE {', '.join(map(target.ops.quote_name, tables))}")


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    # Plain SQL, because saving through a model would stamp each row with today's time.
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    has_files = any(isinstance(field, BinaryField) for field in fields)
    size = _FILES_AT_ONCE if has_files else _VALUES_AT_ONCE // len(fields)
    query = model._base_manager.order_by().values_list(*(field.attname for field in fields)).query
    rows = query.get_compiler(connection=source).results_iter(chunked_fetch=True, chunk_size=size)
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES "
    places = f"({', '.join(['%s'] * len(fields))})"
    with target.cursor() as cursor:
        while batch := list(islice(rows, size)):
            values = [
                field.get_db_prep_save(value, target)
                for row in batch
                for field, value in zip(fields, row, strict=True)
            ]
            cursor.execute(insert + ", ".join([places] * len(batch)), values)
