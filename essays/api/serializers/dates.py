from typing import Any

from rest_framework import serializers

from essays.api import examples
from essays.api.fields import MomentField

_OWN = "Null: the assignment's own."


@examples.sent({"due_at": examples.LATER})
@examples.answered(examples.GROUP_DATES)
class GroupDatesSerializer(serializers.Serializer[Any]):
    group = serializers.IntegerField(source="group_id", read_only=True)
    opens_at = MomentField(_OWN, allow_null=True, default=None)
    due_at = MomentField(_OWN, allow_null=True, default=None)
    updated_at = serializers.DateTimeField(read_only=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not any(attrs.values()):
            raise serializers.ValidationError({"due_at": "Give this date, or the opening date."})
        return attrs


@examples.sent({"due_at": examples.LATER})
@examples.answered(examples.EXTENSION)
class ExtensionSerializer(serializers.Serializer[Any]):
    learner = serializers.CharField(source="learner.external_id", read_only=True)
    due_at = MomentField("It must be later than the date that the learner has anyway.")
    updated_at = serializers.DateTimeField(read_only=True)
