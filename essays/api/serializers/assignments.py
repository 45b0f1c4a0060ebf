from typing import Any

from django.db import transaction
from rest_framework import serializers

from essays.api import examples
from essays.api.fields import MomentField
from essays.models import Assignment, Scale
from essays.models.assignments import MOST_WORDS
from essays.writing.assignments import set_assignment
from lms.api.scope import CourseRowField
from lms.locks import lock_course

_CHANGEABLE = [
    *("title", "prompt", "language", "scale", "is_written_here"),
    *("min_words", "max_words", "opens_at", "due_at", "accepts_late"),
]


def _words() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1,
        max_value=MOST_WORDS,
        required=False,
        allow_null=True,
        help_text="Guidance for learners. No essay is refused for its length.",
    )


class _AssignmentFields(serializers.ModelSerializer[Assignment]):
    scale = CourseRowField("courses", slug_field="slug", queryset=Scale.objects.all())
    min_words = _words()
    max_words = _words()
    opens_at = MomentField("When learners can start.", required=False, allow_null=True)
    due_at = MomentField("An essay handed in after it is late.", required=False, allow_null=True)


@examples.sent(examples.NEW_ASSIGNMENT)
@examples.answered(examples.ASSIGNMENT)
class AssignmentSerializer(_AssignmentFields):
    marked_by_hand = serializers.BooleanField(read_only=True)
    note = serializers.CharField(read_only=True, help_text="Why it is marked by hand, if it is.")

    class Meta:
        model = Assignment
        fields = ["slug", *_CHANGEABLE, "marked_by_hand", "note", "created_at", "updated_at"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Assignment:
        course = self.context["view"].course
        lock_course(course)  # Makes the second of two requests fail its validation.
        if course.assignments.filter(slug=validated_data["slug"]).exists():
            raise serializers.ValidationError({"slug": "Another assignment has this slug."})
        return set_assignment(Assignment(course=course, **validated_data))


@examples.sent({"due_at": examples.LATER, "accepts_late": False})
class AssignmentChangeSerializer(_AssignmentFields):
    class Meta:
        model = Assignment
        fields = _CHANGEABLE

    def update(self, instance: Assignment, validated_data: dict[str, Any]) -> Assignment:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        return set_assignment(instance)
