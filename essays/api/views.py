from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from essays.api.serializers.assignments import (
    AssignmentChangeSerializer,
    AssignmentSerializer,
    ScaleSerializer,
)
from essays.api.serializers.marks import MarkSerializer, NewEssaySerializer
from essays.api.serializers.results import EssaySerializer, RankingSerializer
from essays.models import Assignment, Essay, Scale
from essays.ranking import next_to_mark, ranking, scoring_version
from lms.api.scope import CourseView


@extend_schema_view(
    get=extend_schema(summary="List the scales that the course may use"),
    post=extend_schema(summary="Create a scale for the course"),
)
class ScaleList(CourseView, generics.ListCreateAPIView[Scale]):
    queryset = Scale.objects.all()
    course_path = "courses"
    serializer_class = ScaleSerializer


@extend_schema_view(
    get=extend_schema(summary="List the assignments"),
    post=extend_schema(summary="Set an assignment"),
)
class AssignmentList(CourseView, generics.ListCreateAPIView[Assignment]):
    queryset = Assignment.objects.select_related("scale")
    serializer_class = AssignmentSerializer


class OneAssignment(CourseView):
    queryset = Assignment.objects.select_related("scale")
    lookup_field, lookup_url_kwarg = "slug", "assignment"


@extend_schema_view(
    get=extend_schema(summary="Get an assignment", responses=AssignmentSerializer),
    patch=extend_schema(summary="Edit an assignment", responses=AssignmentSerializer),
)
class AssignmentDetail(OneAssignment, generics.RetrieveUpdateAPIView[Assignment]):
    serializer_class = AssignmentChangeSerializer
    http_method_names = ["get", "patch", "head", "options"]


class Ranking(OneAssignment):
    serializer_class = RankingSerializer

    @extend_schema(summary="Rank an assignment's essays")
    def get(self, request: Request, **path: Any) -> Response:
        assignment = self.get_object()
        suggested = next_to_mark(assignment)
        _, warnings = scoring_version(assignment)
        answer = {
            "results": ranking(assignment),
            "next": None,
            "mark_next": suggested and suggested.pk,
            "note": assignment.note,
            "warnings": warnings,
        }
        return Response(self.get_serializer(answer).data)


class Essays(CourseView):
    queryset = Essay.objects.with_results().select_related(
        "assignment__scale", "comment", "release"
    )
    course_path = "assignment__course"
    serializer_class = EssaySerializer

    def saved(self, given: MarkSerializer, status: int = 200) -> Response:
        given.is_valid(raise_exception=True)
        essay = self.get_queryset().get(pk=given.save().pk)
        return Response(self.get_serializer(essay).data, status)


@extend_schema_view(get=extend_schema(summary="List the essays"))
class EssayList(Essays, generics.ListAPIView[Essay]):
    @extend_schema(
        summary="Hand in an essay, with the teacher's mark if there is one",
        request=NewEssaySerializer,
        responses={201: EssaySerializer},
    )
    def post(self, request: Request, **path: Any) -> Response:
        given = NewEssaySerializer(data=request.data, context=self.get_serializer_context())
        return self.saved(given, status=201)


@extend_schema(summary="Get an essay with its mark and appraisal")
class EssayDetail(Essays, generics.RetrieveAPIView[Essay]):
    pass


class EssayMark(Essays):
    @extend_schema(summary="Set the teacher's mark or comment", request=MarkSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        return self.saved(MarkSerializer(self.get_object(), data=request.data))
