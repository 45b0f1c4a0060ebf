"""An essay with all that is known of it.

It is read as plain values. As models it would be eight objects that refer to each other, and
collecting a few pages of those stalls a request for longer than a page takes.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from essays.api import examples
from essays.api.serializers.releases import ReleaseSerializer
from essays.api.serializers.results import SummarySerializer, summary_of
from essays.marking.outcomes import Verdict
from essays.models import Assignment, Essay
from essays.results import Figures, Summary

_PLAIN = ("text", "word_count", "version", "is_late")
_TIMES = ("created_at", "updated_at", "handed_in_at")
_RELEASED = (*Verdict._fields, "released_at")


def essay_rows() -> QuerySet[Essay, Any]:
    return Essay.objects.values(
        *("pk", "assignment", "learner__external_id", "comment__text", *_PLAIN, *_TIMES),
        *(f"appraisal__{name}" for name in ("reasons", "coherence", "weakest_transitions")),
        *(f"release__{name}" for name in _RELEASED),
        *Figures._fields,
    )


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


@examples.answered(examples.ESSAY)
class EssaySerializer(SummarySerializer):
    id = serializers.IntegerField()
    assignment = serializers.SlugField()
    learner = serializers.CharField()
    text = serializers.CharField()
    word_count = serializers.IntegerField()
    version = serializers.IntegerField(help_text="Rises on resubmission.")
    is_late = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()
    handed_in_at = serializers.DateTimeField()
    comment = serializers.CharField(help_text="The teacher's, whether or not it is released.")
    release = ReleaseSerializer(
        allow_null=True, help_text="What the learner has been told. Retraining never moves it."
    )
    reasons = ReasonSerializer(many=True, help_text="How it compares with its classmates.")
    coherence = CoherenceSerializer(allow_null=True)

    def to_representation(self, instance: Mapping[str, Any]) -> dict[str, Any]:
        row, assignment = instance, self._assignments[instance["assignment"]]
        reasons = row["appraisal__reasons"] or ()
        return {
            "id": row["pk"],
            "assignment": assignment.slug,
            "learner": row["learner__external_id"],
            **{name: row[name] for name in _PLAIN},
            **{name: self.fields[name].to_representation(row[name]) for name in _TIMES},
            **summary_of(Summary(assignment, Figures._make(row[name] for name in Figures._fields))),
            "comment": row["comment__text"] or "",
            "release": self._release(row),
            "reasons": [{"helps": helps, "text": text} for helps, text in reasons],
            "coherence": _coherence(row),
        }

    @cached_property
    def _assignments(self) -> dict[int, Assignment]:
        assignments = self.context["view"].course.assignments
        return assignments.select_related("scale").defer("prompt").in_bulk()

    def _release(self, row: Mapping[str, Any]) -> dict[str, Any] | None:
        told = {name: row[f"release__{name}"] for name in _RELEASED}
        return None if told["value"] is None else self.fields["release"].to_representation(told)


def _coherence(row: Mapping[str, Any]) -> dict[str, Any] | None:
    if row["appraisal__coherence"] is None:
        return None
    weakest = [{"start": start, "end": end} for start, end in row["appraisal__weakest_transitions"]]
    return {"value": row["appraisal__coherence"], "weakest": weakest}
