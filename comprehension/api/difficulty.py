from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.base import query_of
from comprehension.models import Text
from comprehension.models.reading import Forecast
from comprehension.reading import forecasts
from comprehension.reading.difficulty import summary_of
from lms.api.errors import Conflict
from lms.api.jobs import JobSerializer, accepted
from lms.api.pagination import Pages
from lms.api.scope import CourseView
from lms.cohorts import Cohort


class ForecastSerializer(serializers.ModelSerializer[Forecast]):
    learner = serializers.CharField(source="learner.external_id")
    understood = serializers.FloatField(help_text="The share of its words, with none translated.")
    foreign_share = serializers.FloatField(help_text="The share that stays foreign at its target.")
    hardest = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Forecast
        fields = ["learner", "understood", "foreign_share", "hardest", "created_at"]


class DifficultySummarySerializer(serializers.Serializer[Any]):
    learners = serializers.IntegerField()
    understood = serializers.FloatField(help_text="The median.")
    foreign_share = serializers.FloatField(help_text="The median.")
    unaided = serializers.IntegerField(help_text="How many reach the target with no English.")


class DifficultySerializer(serializers.Serializer[Any]):
    up_to_date = serializers.BooleanField(help_text="If not, POST here to have it worked out.")
    summary = DifficultySummarySerializer(allow_null=True, help_text="Null with no results.")
    results = ForecastSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class DifficultyQuerySerializer(serializers.Serializer[Any]):
    learner = serializers.CharField(required=False, help_text="Only this one in `results`.")
    limit = serializers.IntegerField(required=False, min_value=1, help_text="100, at most 1,000.")
    cursor = serializers.CharField(required=False, allow_blank=True)


class Difficulty(CourseView):
    queryset = Text.objects.all()
    serializer_class = DifficultySerializer
    filter_backends = ()

    @extend_schema(
        summary="Get how hard a text will be for the class, and for each learner",
        parameters=[DifficultyQuerySerializer],
        examples=[examples.DIFFICULTY],
    )
    def get(self, request: Request, **path: Any) -> Response:
        text, pages = self.get_object(), Pages()
        query = query_of(request, DifficultyQuerySerializer)
        sample = forecasts.sample_of(text)
        rows = (
            text.forecasts.filter(Cohort(self.course).includes())
            if sample
            else Forecast.objects.none()
        )
        listed = rows.filter(learner__external_id=query["learner"]) if "learner" in query else rows
        answer = {
            "up_to_date": not sample or forecasts.are_current(text, sample),
            "summary": summary_of(text, rows),
            "results": pages.paginate_queryset(listed.select_related("learner"), request),
            "next": pages.get_next_link(),
        }
        return Response(self.get_serializer(answer).data)

    @extend_schema(
        summary="Have a text's difficulty worked out",
        description="204 if it is up to date.",
        request=None,
        responses={202: JobSerializer, 204: None},
    )
    def post(self, request: Request, **path: Any) -> Response:
        text = self.get_object()
        if not (sample := forecasts.sample_of(text)):
            raise Conflict("It needs at least one sentence with links.", "not_linked")
        job = forecasts.refresh(text, sample)
        return accepted(self, job) if job else Response(status=204)
