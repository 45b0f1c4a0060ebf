"""What an LMS sends: essays and their marks."""

from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from essays.api import examples
from essays.api.serializers.versions import NewVersionSerializer
from essays.marking.marks import LONGEST_COMMENT, RESUBMITTED, set_comment, set_mark
from essays.models import Assignment, Essay
from essays.writing.handing_in import hand_in
from lms.api.scope import CourseRowField, learner_field


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}]})
class MarkField(serializers.Field[Any, Any, Any, Any]):
    """A number or a label. Only the scale can tell whether it is a mark."""

    def to_internal_value(self, data: Any) -> Any:
        return data


@examples.sent(examples.MARK)
class MarkSerializer(serializers.Serializer[Any]):
    mark = MarkField(
        required=False,
        allow_null=True,
        help_text="The overall mark: a number, or a label in any letter case. Without it, the "
        "mean of the criteria is used. Null, with no criteria, takes the mark away.",
    )
    criteria = serializers.DictField(
        child=MarkField(allow_null=True),
        required=False,
        help_text="A mark for each criterion, by name. They replace any given before.",
    )

    comment = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=LONGEST_COMMENT,
        help_text="For the learner, who sees it on release. It needs no mark. Empty takes it away.",
    )
    version = serializers.IntegerField(
        required=False,
        help_text="The version of the essay that was read. A newer one refuses the change.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        has_criteria = any(mark is not None for mark in attrs.get("criteria", {}).values())
        # Only `"mark": null` takes a mark away. A new essay has none to lose.
        is_comment_alone = "comment" in attrs and "criteria" not in attrs
        if self.instance and not ("mark" in attrs or has_criteria or is_comment_alone):
            raise serializers.ValidationError({"mark": "Give a mark, or the criteria's."})
        if self.instance and attrs.get("version", self.instance.version) != self.instance.version:
            raise serializers.ValidationError({"version": RESUBMITTED})
        return attrs

    @transaction.atomic
    def update(self, instance: Essay, validated_data: dict[str, Any]) -> Essay:
        key = self.context["view"].key
        if validated_data.keys() & {"mark", "criteria"}:
            set_mark(instance, validated_data.get("mark"), key, validated_data.get("criteria"))
        if "comment" in validated_data:
            set_comment(instance, validated_data["comment"], key)
        return instance


@examples.sent(examples.NEW_ESSAY)
class NewEssaySerializer(MarkSerializer, NewVersionSerializer):
    assignment = CourseRowField(slug_field="slug", queryset=Assignment.objects.all())
    learner = learner_field()
    version = None  # type: ignore[assignment]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Essay:
        essay = Essay(**{name: validated_data[name] for name in ("assignment", "learner", "text")})
        essay.handed_in_at = validated_data.get("handed_in_at", essay.handed_in_at)
        essay.reported_late = validated_data.get("is_late")
        return self.update(hand_in(essay), validated_data)
