"""What an LMS reads: essays with their marks and appraisals, and rankings."""

from functools import cached_property
from typing import Any

from rest_framework import serializers

from essays.api import examples
from essays.api.serializers.releases import ReleaseSerializer
from essays.engine.gaming.flag import Flag
from essays.models import Essay
from essays.results import Grade, Result, Summary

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
    flag = serializers.ChoiceField([flag.value for flag in Flag])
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


class SummarySerializer(GradeSerializer):
    # These describe `summary_of`. Reading through them would take a ranking several times as long.
    model_version = serializers.IntegerField(allow_null=True)
    criteria = CriterionSerializer(many=True)
    flags = FlagSerializer(many=True, help_text="Why a person must read it. It then has no score.")
    standing = _number("Only with no usable model. Higher is better. It is not a mark.")
    priority = serializers.IntegerField(
        allow_null=True, help_text="Of an assignment's essays, mark the lowest next."
    )
    pending = serializers.BooleanField(help_text="True until a worker has first appraised it.")


def summary_of(summary: Summary) -> dict[str, Any]:
    return {
        **_figures_of(summary.overall),
        "model_version": summary.model_version,
        "criteria": [{"name": each.name, **_figures_of(each)} for each in summary.criteria],
        "flags": [{"flag": each.value, "explanation": each.explanation} for each in summary.flags],
        "standing": summary.standing,
        "priority": summary.priority,
        "pending": summary.pending,
    }


def _figures_of(grade: Grade) -> dict[str, Any]:
    mark_label, score_label, low_label, high_label = grade.labels
    return {
        "mark": grade.mark,
        "score": grade.score,
        "low": grade.low,
        "high": grade.high,
        "mark_label": mark_label,
        "score_label": score_label,
        "low_label": low_label,
        "high_label": high_label,
    }


class _EssayFields(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="essay.pk")
    assignment = serializers.SlugField(source="essay.assignment.slug")
    learner = serializers.CharField(source="essay.learner.external_id")
    text = serializers.CharField(source="essay.text")
    word_count = serializers.IntegerField(source="essay.word_count")
    created_at = serializers.DateTimeField(source="essay.created_at")
    updated_at = serializers.DateTimeField(source="essay.updated_at")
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


@examples.answered(examples.ESSAY)
class EssaySerializer(_EssayFields, SummarySerializer):
    @cached_property
    def _own_fields(self) -> _EssayFields:
        return _EssayFields()

    def to_representation(self, instance: Essay) -> dict[str, Any]:
        result = Result(instance)
        return self._own_fields.to_representation(result) | summary_of(result)
