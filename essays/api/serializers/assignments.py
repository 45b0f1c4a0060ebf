from typing import Any

from django.db import transaction
from rest_framework import serializers

from essays.models import Assignment, Scale
from essays.writing.assignments import set_assignment
from lms.api.scope import CourseRowField


def _names(field: str) -> serializers.ListField:
    about = Scale._meta.get_field(field).help_text  # type: ignore[union-attr]
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=about)


class ScaleSerializer(serializers.ModelSerializer[Scale]):
    labels = _names("labels")
    criteria = _names("criteria")

    class Meta:
        model = Scale
        fields = ["slug", "title", "minimum", "maximum", "step", "labels", "criteria"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Scale:
        scale = Scale(**validated_data)
        scale.full_clean()
        scale.save()
        scale.courses.add(self.context["view"].course)
        return scale


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    scale = CourseRowField("courses", slug_field="slug", queryset=Scale.objects.all())
    marked_by_hand = serializers.BooleanField(read_only=True)
    note = serializers.CharField(read_only=True, help_text="Why it is marked by hand, if it is.")

    class Meta:
        model = Assignment
        fields = [
            *("slug", "title", "prompt", "language", "scale", "is_written_here"),
            *("marked_by_hand", "note"),
        ]

    def create(self, validated_data: dict[str, Any]) -> Assignment:
        course = self.context["view"].course
        return set_assignment(Assignment(course=course, **validated_data))


class AssignmentChangeSerializer(serializers.ModelSerializer[Assignment]):
    class Meta:
        model = Assignment
        fields = ["title", "prompt", "language", "is_written_here"]

    def update(self, instance: Assignment, validated_data: dict[str, Any]) -> Assignment:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        return set_assignment(instance)

    def to_representation(self, instance: Assignment) -> dict[str, Any]:
        return AssignmentSerializer(instance).data
