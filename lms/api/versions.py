"""How a model and its versions are shown."""

from collections.abc import Mapping, Sequence
from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from lms.api.examples import TIME, answered
from lms.figures import Metric
from lms.models import ModelVersion
from lms.training import Trainer

_MODEL = {"live_version": 2, "fault": "", "may_change": True, "default_preset": "full"}
_VERSION = {
    "number": 2,
    "preset": "full",
    "held_back": "",
    "figures": [{"key": "kappa", "label": "Quadratic weighted kappa", "value": 0.8}],
    "breakdowns": [],
    "warnings": [],
    "updated_at": TIME,
}


@extend_schema_serializer(component_name="Model", examples=[answered(_MODEL)])
class PredictorSerializer(serializers.Serializer[Any]):
    live_version = serializers.IntegerField(allow_null=True, help_text="Null until it is trained.")
    fault = serializers.CharField(help_text="Why a worker could not load the live version.")
    may_change = serializers.BooleanField(help_text="May this key train it, or roll it back?")
    default_preset = serializers.CharField()


class FigureSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    value = serializers.FloatField(allow_null=True, help_text="Null with too little to tell.")


class BreakdownSerializer(serializers.Serializer[Any]):
    by = serializers.CharField(help_text="Such as `criteria` or `first_languages`.")
    name = serializers.CharField()
    figures = FigureSerializer(many=True)


@extend_schema_serializer(component_name="ModelVersion", examples=[answered(_VERSION)])
class VersionSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    preset = serializers.CharField()
    held_back = serializers.CharField(help_text="Why it did not go live by itself, if it did not.")
    figures = FigureSerializer(many=True, help_text="Measured on held-out data.")
    breakdowns = BreakdownSerializer(many=True, help_text="The same, for parts of that data.")
    warnings = serializers.ListField(child=serializers.CharField())
    updated_at = serializers.DateTimeField(help_text="When it was trained. It never changes.")

    def to_representation(self, version: ModelVersion) -> dict[str, Any]:
        view = self.context["view"]
        trainer: Trainer = view.trainer
        metrics = version.metrics
        if view.serves_others:  # Parts describe other courses' learners, as by first language.
            metrics = metrics | {key: [] for key, _ in trainer.breakdowns}
        of_parts = [metric for metric in trainer.metrics if metric.in_breakdowns]
        shown = {
            "number": version.number,
            "preset": version.preset,
            "held_back": version.held_back,
            "figures": _figures(metrics, trainer.metrics),
            "breakdowns": [
                {"by": key, "name": part["name"], "figures": _figures(part, of_parts)}
                for key, _ in trainer.breakdowns
                for part in metrics.get(key) or ()
            ],
            "warnings": trainer.warnings(metrics),
            "updated_at": version.created_at,
        }
        return super().to_representation(shown)


def _figures(values: Mapping[str, Any], metrics: Sequence[Metric]) -> list[dict[str, Any]]:
    return [{"key": m.key, "label": m.label, "value": values.get(m.key)} for m in metrics]
