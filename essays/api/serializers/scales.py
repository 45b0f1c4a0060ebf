from typing import Any

from rest_framework import serializers

from essays.api import examples
from essays.api.fields import NumberField
from essays.models import Scale
from essays.models.scales import LONGEST_DESCRIPTION, MOST_CRITERIA, MOST_LABELS
from essays.writing.scales import create_scale, save_scale

_CHANGEABLE = ["title", "minimum", "maximum", "step", "labels", "criteria", "descriptions"]


def _names(field: str, most: int) -> serializers.ListField:
    about = Scale._meta.get_field(field).help_text  # type: ignore[union-attr]
    name = serializers.CharField()
    return serializers.ListField(child=name, max_length=most, required=False, help_text=about)


class _ScaleFields(serializers.ModelSerializer[Scale]):
    minimum = NumberField(required=False)
    maximum = NumberField(required=False)
    step = NumberField(required=False)
    labels = _names("labels", MOST_LABELS)
    criteria = _names("criteria", MOST_CRITERIA)
    descriptions = serializers.DictField(
        child=serializers.CharField(max_length=LONGEST_DESCRIPTION),
        required=False,
        help_text="What learners are told of each criterion, by its name.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        criteria = attrs.get("criteria", getattr(self.instance, "criteria", []))
        if not attrs.get("descriptions", {}).keys() <= set(criteria):
            raise serializers.ValidationError({"descriptions": "Each must name a criterion."})
        return attrs


@examples.sent(examples.NEW_SCALE)
@examples.answered(examples.SCALE)
class ScaleSerializer(_ScaleFields):
    class Meta:
        model = Scale
        fields = ["slug", *_CHANGEABLE, "updated_at"]

    def create(self, validated_data: dict[str, Any]) -> Scale:
        return create_scale(self.context["view"].course, Scale(**validated_data))


@examples.sent({"descriptions": examples.SCALE["descriptions"]})
class ScaleChangeSerializer(_ScaleFields):
    class Meta:
        model = Scale
        fields = _CHANGEABLE

    def update(self, instance: Scale, validated_data: dict[str, Any]) -> Scale:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        instance.descriptions = {
            name: about for name, about in instance.described_criteria if about
        }
        return save_scale(instance)
