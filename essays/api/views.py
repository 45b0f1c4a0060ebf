from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from essays import marking
from essays.api import serializers
from essays.models import Assignment, Essay, Scale
from essays.ranking import ranking
from lms.api.scope import CourseView


@extend_schema_view(
    get=extend_schema(summary="List the scales that the course may use"),
    post=extend_schema(summary="Create a scale for the course"),
)
class ScaleList(CourseView, generics.ListCreateAPIView[Scale]):
    queryset = Scale.objects.all()
    course_path = "courses"
    serializer_class = serializers.ScaleSerializer


@extend_schema_view(
    get=extend_schema(summary="List the assignments"),
    post=extend_schema(summary="Set an assignment"),
)
class AssignmentList(CourseView, generics.ListCreateAPIView[Assignment]):
    queryset = Assignment.objects.select_related("scale")
    serializer_class = serializers.AssignmentSerializer


class Ranking(CourseView):
    queryset = Assignment.objects.all()
    lookup_field, lookup_url_kwarg = "slug", "assignment"
    serializer_class = serializers.RankingSerializer

    @extend_schema(summary="Rank an assignment's essays")
    def get(self, request: Request, **path: Any) -> Response:
        answer = {"results": ranking(self.get_object()), "next": None}
        return Response(self.get_serializer(answer).data)


class Essays(CourseView):
    queryset = Essay.objects.with_results().select_related("assignment")
    course_path = "assignment__course"
    serializer_class = serializers.EssaySerializer


@extend_schema_view(
    get=extend_schema(summary="List the essays"),
    post=extend_schema(summary="Hand in an essay, with the teacher's mark if there is one"),
)
class EssayList(Essays, generics.ListCreateAPIView[Essay]):
    pass


@extend_schema(summary="Get an essay with its mark and score")
class EssayDetail(Essays, generics.RetrieveAPIView[Essay]):
    pass


class EssayMark(Essays):
    @extend_schema(summary="Set the teacher's mark", request=serializers.MarkSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        essay, given = self.get_object(), serializers.MarkSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        marking.set_mark(essay, given.validated_data["mark"], by=None)
        return Response(self.get_serializer(self.get_object()).data)
