from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers

from essays.models.assignments import validate_year
from lms.api.filters import LARGEST_ID
from lms.models import Group


class MomentField(serializers.DateTimeField):
    def __init__(self, help_text: str = "", **options: Any) -> None:
        about = f"{help_text} Its year must be from 2000 to 2100.".strip()
        super().__init__(help_text=about, **options)

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        validate_year(moment)
        return moment.astimezone(UTC)


class NumberField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):  # Python would take it for 0 or 1.
            self.fail("invalid")
        return super().to_internal_value(data)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


class GroupField(serializers.IntegerField):
    """The ID of one of the course's groups."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)

    def run_validation(self, data: Any = serializers.empty) -> Group:
        pk = super().run_validation(data)
        if group := self.context["view"].course.groups.filter(pk=pk).first():
            return group
        raise serializers.ValidationError("The course has no such group.")
