"""What an LMS reads: essays with their marks and appraisals, and rankings."""

from typing import Any

from rest_framework import serializers

from essays.engine.gaming.flag import Flag
from essays.models import Essay
from essays.ranking import GROUNDS
from essays.results import Result

_LABEL = "On a scale of labels, the nearest one."


def _number(about: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=about)


class GradeSerializer(serializers.Serializer[Any]):
    mark = _number("The teacher's mark. On a scale of labels, its position from 0.")
    score = _number("The model's estimate, unrounded. Null with no model, or if flagged.")
    low = _number("Where the score's 80% interval starts.")
    high = _number("Where the score's 80% interval ends.")
    mark_label = serializers.CharField(allow_null=True, help_text=_LABEL)
    score_label = serializers.CharField(allow_null=True, help_text=_LABEL)
    low_label = serializers.CharField(allow_null=True, help_text="The interval's first label.")
    high_label = serializers.CharField(allow_null=True, help_text="The interval's last label.")


class CriterionSerializer(GradeSerializer):
    name = serializers.CharField()


class FlagSerializer(serializers.Serializer[Any]):
    flag = serializers.ChoiceField([flag.value for flag in Flag], source="value")
    explanation = serializers.CharField()


class ReasonSerializer(serializers.Serializer[Any]):
    helps = serializers.BooleanField()
    text = serializers.CharField()


class TransitionSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="In Unicode code points of `text`, from 0.")
    end = serializers.IntegerField(help_text="Exclusive.")


class CoherenceSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(
        help_text="A rough index, from 0 to 1, of how clearly the sentences are in a connected "
        "order."
    )
    weakest = TransitionSerializer(
        many=True,
        help_text="The sentences that the model finds least connected to their neighbours, the "
        "least first. They are worth a look, and are not errors.",
    )


class ReleaseSerializer(serializers.Serializer[Any]):
    mark = serializers.FloatField(
        source="value", help_text="On a scale of labels, its position from 0."
    )
    criteria = serializers.DictField(child=serializers.FloatField())
    comment = serializers.CharField()
    model_version = serializers.IntegerField(
        allow_null=True, help_text="Whose estimate the teacher accepted. Null for their own mark."
    )
    released_at = serializers.DateTimeField()


class ResultSerializer(GradeSerializer):
    learner = serializers.CharField(source="essay.learner.external_id")
    model_version = serializers.IntegerField(allow_null=True)
    criteria = CriterionSerializer(many=True)
    flags = FlagSerializer(many=True, help_text="Why a person must read it. It then has no score.")
    standing = _number("Only with no usable model. Higher is better. It is not a mark.")
    priority = serializers.IntegerField(
        allow_null=True, help_text="Of an assignment's essays, mark the lowest next."
    )
    pending = serializers.BooleanField(help_text="True until a worker has first appraised it.")

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name in GradeSerializer().get_fields():
            fields[name].source = f"overall.{name}"
        return fields


class EssaySerializer(ResultSerializer):
    id = serializers.IntegerField(source="essay.pk")
    assignment = serializers.SlugField(source="essay.assignment.slug")
    text = serializers.CharField(source="essay.text")
    word_count = serializers.IntegerField(source="essay.word_count")
    created_at = serializers.DateTimeField(source="essay.created_at")
    version = serializers.IntegerField(source="essay.version", help_text="Rises on resubmission.")
    handed_in_at = serializers.DateTimeField(source="essay.handed_in_at")
    is_late = serializers.BooleanField(source="essay.is_late")
    comment = serializers.CharField(help_text="The teacher's, whether or not it is released.")
    release = ReleaseSerializer(
        source="essay.release",
        allow_null=True,
        help_text="What the learner has been told. Retraining never moves it.",
    )
    reasons = ReasonSerializer(many=True, help_text="How it compares with its classmates.")
    coherence = CoherenceSerializer(allow_null=True)

    def to_representation(self, instance: Essay) -> dict[str, Any]:
        return super().to_representation(Result(instance))


class RankedSerializer(ResultSerializer):
    essay = serializers.IntegerField(source="essay.pk")
    rank = serializers.IntegerField(
        allow_null=True, help_text="1 is best. Null while there is nothing to rank it by."
    )
    ranked_by = serializers.ChoiceField(GROUNDS, allow_null=True)


class RankingSerializer(serializers.Serializer[Any]):
    results = RankedSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: a ranking comes whole.")
    mark_next = serializers.IntegerField(
        allow_null=True, help_text="The essay to mark next. Null once all are marked."
    )
    note = serializers.CharField(help_text="Why the assignment is marked by hand, if it is.")
    warnings = serializers.ListField(
        child=serializers.CharField(),
        help_text="Where the live model falls short, or that it cannot be used.",
    )
