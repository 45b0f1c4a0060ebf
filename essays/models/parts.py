"""Rows that are shown as part of an essay. Writing one, in any way, moves its `updated_at`.

The essay is locked before its part, and several essays in the order of their IDs. Marking,
releasing and scoring lock in that order too, so none can deadlock with another.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

from django.db import models, transaction

from essays.models.essays import Essay, EssayQuerySet

_Part = TypeVar("_Part", bound="EssayPart")


class PartQuerySet(models.QuerySet[_Part]):
    def update(self, **changes: Any) -> int:
        if changes.keys() <= self.model.UNSHOWN:
            return super().update(**changes)
        receivers = [changes[name] for name in ("essay", "essay_id") if name in changes]
        ids = [*self._ids(), *(getattr(essay, "pk", essay) for essay in receivers)]
        with self.model.changing(ids):
            return super().update(**changes)

    def delete(self) -> tuple[int, dict[str, int]]:
        with self.model.changing(self._ids()):
            return super().delete()

    def bulk_create(self, objs: Iterable[_Part], *arguments: Any, **options: Any) -> list[_Part]:
        rows = list(objs)
        with self.model.changing([row.pk for row in rows]):
            return super().bulk_create(rows, *arguments, **options)

    def replace(self, essays: EssayQuerySet, rows: Iterable[_Part]) -> None:
        """Make these the essays' only rows. An essay whose row says the same is not touched."""
        wanted = {row.pk: row for row in rows}
        stored = {row.pk: row for row in self.filter(essay__in=essays)}
        same = {pk for pk in wanted.keys() & stored.keys() if wanted[pk].shown == stored[pk].shown}
        self.filter(pk__in=stored.keys() - same).delete()
        self.bulk_create(row for pk, row in wanted.items() if pk not in same)
        for name in self.model.UNSHOWN:
            for value in {getattr(wanted[pk], name) for pk in same}:
                ids = [pk for pk in same if getattr(wanted[pk], name) == value]
                self.filter(pk__in=ids).update(**{name: value})

    def _ids(self) -> list[int]:
        return list(self.values_list("pk", flat=True))


class EssayPart(models.Model):
    """Its primary key must be a one-to-one field named `essay`."""

    UNSHOWN: ClassVar[frozenset[str]] = frozenset()  # Fields that are only bookkeeping.

    objects = PartQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        with self.changing([self.pk]):
            super().save(**options)

    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with self.changing([self.pk]):
            return super().delete(*arguments, **options)

    @classmethod
    @contextmanager
    def changing(cls, essay_ids: Collection[int]) -> Iterator[None]:
        with transaction.atomic(savepoint=False):
            Essay.objects.filter(pk__in=essay_ids).touch()
            yield

    @property
    def shown(self) -> str:
        """As JSON, in which a tuple equals the list that it is read back as."""
        fields = (f for f in self._meta.concrete_fields if f.name not in self.UNSHOWN)
        values = [field.to_python(getattr(self, field.attname)) for field in fields]
        return json.dumps(values, sort_keys=True, default=str)
