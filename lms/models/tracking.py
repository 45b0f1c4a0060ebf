"""Rows that know when they last changed, however they were written."""

from typing import Any, TypeVar

from django.db import models
from django.utils import timezone

_Row = TypeVar("_Row", bound=models.Model)


class TrackedQuerySet(models.QuerySet[_Row]):
    def update(self, **changes: Any) -> int:
        return super().update(**{"updated_at": timezone.now(), **changes})

    def touch(self) -> int:
        """For a change that is stored in another table, but shows as part of these rows."""
        return self.update()


class Tracked(models.Model):
    """Its manager must come from `TrackedQuerySet`."""

    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if options.get("update_fields"):
            options["update_fields"] = [*options["update_fields"], "updated_at"]
        super().save(**options)
