from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.serializers import ModelPageSerializer, WeightSerializer
from comprehension.examples import learner_key
from comprehension.predictions import UNTRAINED
from comprehension.strategies import live_strategies
from lms.api.scope import CourseView

_NO_MODEL: dict[str, Any] = {"results": [], "next": None, "model_version": None, "note": UNTRAINED}


class ClusterSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    learners = serializers.SerializerMethodField()
    points_per_hit = serializers.FloatField()
    weights = WeightSerializer(many=True, help_text="The members' mean.")

    def get_learners(self, group: Any) -> list[str]:
        return [external_id for key, external_id in self.context["ids"] if key in group.keys]


class ClusterPageSerializer(ModelPageSerializer):
    note = serializers.CharField(help_text="Why there are no results, if there are none.")
    results = ClusterSerializer(many=True)


class Clusters(CourseView):
    serializer_class = ClusterPageSerializer

    @extend_schema(
        summary="List the groups of learners who guess alike", examples=[examples.CLUSTERS]
    )
    def get(self, request: Request, **path: Any) -> Response:
        if (strategies := live_strategies(self.course)) is None:
            return Response(_NO_MODEL)
        answer = {
            "results": strategies.groups,
            "next": None,
            "model_version": strategies.version.number,
            "note": strategies.why_no_groups,
        }
        learners = self.course.learners.values_list("pk", "external_id")
        ids = [(learner_key(pk), external_id) for pk, external_id in learners]
        return Response(ClusterPageSerializer(answer, context={"ids": ids}).data)
