from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from essays.api import examples
from essays.api.fields import MomentField

_CLOCK_SKEW = timedelta(minutes=5)


@examples.sent(examples.NEW_VERSION)
class NewVersionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    handed_in_at = MomentField("When the learner handed it in. By default, now.", required=False)
    is_late = serializers.BooleanField(
        required=False,
        help_text="Your LMS's word, which stands unless an extension here covers the essay. "
        "Without it, the dates here decide.",
    )

    def validate_handed_in_at(self, moment: datetime) -> datetime:
        if moment > timezone.now() + _CLOCK_SKEW:
            raise serializers.ValidationError("This is in the future.")
        return min(moment, timezone.now())


@examples.answered(examples.VERSION)
class EssayVersionSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(source="number")
    text = serializers.CharField()
    word_count = serializers.IntegerField()
    file_name = serializers.CharField(help_text="Empty unless the text was read from a file.")
    handed_in_at = serializers.DateTimeField()
