from typing import Any

from django.db import transaction
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from essays.api.filters import EssayFilters
from essays.api.serializers.essays import EssaySerializer, essay_rows
from essays.api.serializers.marks import MarkSerializer, NewEssaySerializer
from essays.api.serializers.versions import EssayVersionSerializer, NewVersionSerializer
from essays.api.views.base import EssaysView
from essays.models import Essay
from essays.writing import reassigning
from essays.writing.handing_in import Outcome, hand_in_again, versions_of
from lms.api.errors import as_conflict
from lms.api.pagination import Slices


class Essays(EssaysView):
    queryset = essay_rows()
    course_path = "assignment__course"
    serializer_class = EssaySerializer

    def essay(self) -> Essay:
        """The one in the path, for an operation."""
        essays = Essay.objects.select_related("learner", "assignment__scale")
        return get_object_or_404(essays, assignment__course=self.course, pk=self.kwargs["id"])

    def stored(self, essay: Essay, **options: Any) -> Response:
        return self.shown(get_object_or_404(self.get_queryset(), pk=essay.pk), **options)


@extend_schema_view(get=extend_schema(summary="List the essays"))
class EssayList(Essays, generics.ListAPIView[Essay]):
    filterset_class = EssayFilters

    @extend_schema(
        summary="Hand in an essay, with the teacher's mark if there is one",
        request=NewEssaySerializer,
        responses={201: EssaySerializer},
    )
    def post(self, request: Request, **path: Any) -> Response:
        essay = self.given(NewEssaySerializer).save()
        return self.stored(essay, status=201, headers=self.location(f"essays/{essay.pk}/"))


@extend_schema_view(get=extend_schema(summary="Get an essay with its mark and appraisal"))
class EssayDetail(Essays, generics.RetrieveAPIView[Essay]):
    @extend_schema(
        summary="Remove an essay's latest text, with its mark",
        responses={
            200: OpenApiResponse(EssaySerializer, "The essay that its earlier versions now make."),
            204: OpenApiResponse(description="It had no earlier version."),
        },
    )
    def delete(self, request: Request, **path: Any) -> Response:
        essay = self.essay()
        with as_conflict("not_removable"):
            left = reassigning.remove(essay, reassigning.stamp_of(essay), self.key)
        return self.stored(left) if left else Response(status=204)


class EssayMark(Essays):
    @extend_schema(summary="Set the teacher's mark or comment", request=MarkSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        return self.stored(self.given(MarkSerializer, self.essay()).save())


class EssayVersions(Essays):
    pagination_class = Slices
    paginator: Slices

    @extend_schema(
        summary="List an essay's versions, the latest first",
        responses=EssayVersionSerializer(many=True),
    )
    def get(self, request: Request, **path: Any) -> Response:
        page = self.paginator.cut(versions_of(self.essay()), request)
        return self.get_paginated_response(EssayVersionSerializer(page, many=True).data)

    @extend_schema(
        summary="Hand in a new version, until the essay is marked",
        request=NewVersionSerializer,
        responses={
            201: EssaySerializer,
            200: OpenApiResponse(EssaySerializer, "It has this text already. Nothing changed."),
        },
    )
    @transaction.atomic
    def post(self, request: Request, **path: Any) -> Response:
        essay = self.essay()
        outcome = hand_in_again(essay, **self.given(NewVersionSerializer).validated_data)
        if outcome == Outcome.UNCHANGED:
            return self.stored(essay)
        return self.stored(essay, status=201, headers=self.location(f"essays/{essay.pk}/"))
