"""Filters for lists. A value that makes no sense is refused, never ignored."""

from datetime import datetime
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema_field
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

LARGEST_ID = 2**63 - 1


class StrictFilters(DjangoFilterBackend):
    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        """An empty value, as from a variable that was never set, would otherwise match all rows."""
        filterset = self.get_filterset_class(view, queryset)
        for name in filterset.base_filters if filterset else ():
            values = request.query_params.getlist(name)
            if len(values) > 1 or not all(value.strip() for value in values):
                raise ValidationError({name: "Give one value, or leave this filter out."})
        return super().filter_queryset(request, queryset, view)


@extend_schema_field({"type": "integer", "minimum": 1, "maximum": LARGEST_ID})
class IdFilter(django_filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"min_value": 1, "max_value": LARGEST_ID, **options})


class _BooleanField(forms.Field):
    def to_python(self, value: str | None) -> bool | None:
        if value and value.lower() not in ("true", "false"):
            raise forms.ValidationError("Give true or false.")
        return value.lower() == "true" if value else None


@extend_schema_field({"type": "boolean"})
class StrictBooleanFilter(django_filters.Filter):
    field_class = _BooleanField


def _validate_year(time: datetime) -> None:
    """In the first and the last year, a change of time zone can overflow."""
    if not datetime.min.year < time.year < datetime.max.year:
        raise forms.ValidationError("Give a year from 2 to 9998.")


class TimeFilter(django_filters.IsoDateTimeFilter):
    def __init__(self, *args: Any, **options: Any) -> None:
        hint = {
            "invalid": "Give a time such as 2027-01-31T09:00:00Z. In a URL, escape any plus sign."
        }
        super().__init__(*args, validators=[_validate_year], error_messages=hint, **options)


class Changes(django_filters.FilterSet):
    """The base of every list of `Tracked` rows."""

    updated_since = TimeFilter(
        field_name="updated_at",
        lookup_expr="gte",
        help_text="Only what was made or changed at or after this time.",
    )
