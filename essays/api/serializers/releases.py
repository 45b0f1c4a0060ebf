from typing import Any

from rest_framework import serializers

from essays.api import examples
from essays.api.fields import GroupField, id_field
from essays.marking.stages import Stage
from essays.models import GradebookEntry

MOST_NAMED = 5_000
_CHOICES = ("all", "group", "essays")


class VerdictSerializer(serializers.Serializer[Any]):
    mark = serializers.FloatField(
        source="value", help_text="On a scale of labels, its position from 0."
    )
    criteria = serializers.DictField(child=serializers.FloatField())
    comment = serializers.CharField()
    model_version = serializers.IntegerField(
        allow_null=True, help_text="Whose estimate this is. Null for the teacher's own mark."
    )


class ReleaseSerializer(VerdictSerializer):
    released_at = serializers.DateTimeField()


@examples.answered(examples.ENTRY)
class GradebookEntrySerializer(serializers.Serializer[Any]):
    assignment = serializers.SlugField(source="assignment.slug")
    learner = serializers.CharField(source="learner.external_id")
    essay = serializers.IntegerField(
        source="release_id", allow_null=True, help_text="Null once the mark is withdrawn."
    )
    release = ReleaseSerializer(
        allow_null=True, help_text="Null once it is withdrawn: clear the gradebook's cell."
    )
    mark_label = serializers.SerializerMethodField(
        help_text="On a scale of labels, the one nearest the released mark."
    )
    updated_at = serializers.DateTimeField()

    def get_mark_label(self, entry: GradebookEntry) -> str | None:
        return entry.assignment.scale.label_for(entry.release.value if entry.release else None)


@examples.answered(examples.OUTCOME)
class OutcomeSerializer(serializers.Serializer[Any]):
    essay = serializers.IntegerField(source="row.pk")
    learner = serializers.CharField(source="row.learner__external_id")
    stage = serializers.ChoiceField(
        [stage.value for stage in Stage],
        source="row.stage",
        help_text="`changed`: released, but the mark or the comment has changed since.",
    )
    offer = VerdictSerializer(
        allow_null=True,
        help_text="What a release would tell the learner: the teacher's mark, or else the model's "
        "estimate on the scale's steps. Null with neither.",
    )
    token = serializers.CharField(help_text="Names this very offer, for `accept`.")
    updated_at = serializers.DateTimeField(source="row.updated_at")


@examples.sent({"essays": [examples.ESSAY["id"]]})
class WithdrawalSerializer(serializers.Serializer[Any]):
    """Give one of `all`, `group` and `essays`."""

    all = serializers.BooleanField(required=False, help_text="The whole class's marks.")
    group = GroupField(required=False, help_text="This group's marks.")
    essays = serializers.ListField(
        child=id_field(),
        required=False,
        allow_empty=False,
        max_length=MOST_NAMED,
        help_text="These essays' marks.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        chosen = [name for name in _CHOICES if attrs.get(name)]
        if len(chosen) > 1:
            raise serializers.ValidationError({chosen[1]: f"Give this or `{chosen[0]}`, not both."})
        if not any(attrs.values()):  # So a misspelt field never means everyone.
            raise serializers.ValidationError({"essays": "Name some, or give `group` or `all`."})
        return attrs


@examples.sent({"all": True})
class ReleaseOrderSerializer(WithdrawalSerializer):
    """Give one of `all`, `group` and `essays` for the teacher's marks, or `accept`, or both."""

    accept = serializers.ListField(
        child=serializers.CharField(max_length=50),
        required=False,
        max_length=MOST_NAMED,
        help_text="The `token` of each outcome that the teacher has seen and accepts. A model's "
        "estimate is released in no other way.",
    )


@examples.answered({"marks": 24, "estimates": 0})
class ReleasedSerializer(serializers.Serializer[Any]):
    """How many told a learner something new."""

    marks = serializers.IntegerField()
    estimates = serializers.IntegerField()


@examples.answered({"withdrawn": 1})
class WithdrawnSerializer(serializers.Serializer[Any]):
    withdrawn = serializers.IntegerField()
