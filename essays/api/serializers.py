from typing import Any

from django.db import transaction
from rest_framework import serializers

from essays import marking
from essays.models import Assignment, Essay, Scale
from lms.api.scope import CourseRowField, learner_field


class ScaleSerializer(serializers.ModelSerializer[Scale]):
    class Meta:
        model = Scale
        fields = ["slug", "title", "minimum", "maximum", "step"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Scale:
        scale = Scale(**validated_data)
        scale.full_clean()
        scale.save()
        scale.courses.add(self.context["view"].course)
        return scale


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    scale = CourseRowField("courses", slug_field="slug", queryset=Scale.objects.all())

    class Meta:
        model = Assignment
        fields = ["slug", "title", "prompt", "scale"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Assignment:
        assignment = Assignment(course=self.context["view"].course, **validated_data)
        assignment.full_clean()
        assignment.save()
        return assignment


class EssaySerializer(serializers.ModelSerializer[Essay]):
    assignment = CourseRowField(slug_field="slug", queryset=Assignment.objects.all())
    learner = learner_field()
    mark = serializers.FloatField(
        source="mark_value", required=False, allow_null=True, help_text="The teacher's mark."
    )
    score = serializers.FloatField(
        source="score_value",
        read_only=True,
        allow_null=True,
        help_text="The model's estimate, unrounded. Null until a worker has scored the essay.",
    )
    model_version = serializers.IntegerField(read_only=True, allow_null=True)

    class Meta:
        model = Essay
        fields = [
            *("id", "assignment", "learner", "text", "word_count", "mark", "score"),
            *("model_version", "created_at"),
        ]
        validators: list[Any] = []

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Essay:
        mark = validated_data.pop("mark_value", None)
        essay = marking.hand_in(Essay(**validated_data))
        marking.set_mark(essay, mark, by=None)
        return essay


class MarkSerializer(serializers.Serializer[Any]):
    mark = serializers.FloatField(allow_null=True, help_text="Null takes the mark away.")


class RankedSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(
        allow_null=True, help_text="1 is best, by mark or else by score. Null with neither."
    )
    essay = serializers.IntegerField(source="essay.pk")
    learner = serializers.CharField(source="essay.learner.external_id")
    mark = serializers.FloatField(source="essay.mark_value", allow_null=True)
    score = serializers.FloatField(source="essay.score_value", allow_null=True)
    model_version = serializers.IntegerField(source="essay.model_version", allow_null=True)


class RankingSerializer(serializers.Serializer[Any]):
    results = RankedSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: a ranking comes whole.")
