"""What an LMS reads: an essay's marks and scores, alone or in a ranking."""

from typing import Any

from rest_framework import serializers

from essays.engine.gaming.flag import Flag
from essays.results import Grade, Summary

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
