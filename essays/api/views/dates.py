from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from essays.api.filters import LearnersRows
from essays.api.serializers.dates import ExtensionSerializer, GroupDatesSerializer
from essays.api.views.base import InAssignment
from essays.models.writing import Extension, GroupDates
from essays.writing.scheduling import set_extension, set_group_dates
from lms.api.filters import Changes


class OfGroups(InAssignment):
    queryset = GroupDates.objects.all()
    serializer_class = GroupDatesSerializer


@extend_schema(summary="List the groups that have dates of their own")
class GroupDatesList(OfGroups, generics.ListAPIView[GroupDates]):
    filterset_class = Changes


@extend_schema_view(get=extend_schema(summary="Get a group's own dates"))
class GroupDatesDetail(OfGroups, generics.RetrieveAPIView[GroupDates]):
    @extend_schema(summary="Give a group dates of its own")
    @transaction.atomic
    def put(self, request: Request, **path: Any) -> Response:
        group = get_object_or_404(self.course.groups, pk=path["group"])
        dates = self.given(GroupDatesSerializer).validated_data
        set_group_dates(GroupDates(assignment=self.assignment, group=group, **dates))
        return self.shown(self.get_object())

    @extend_schema(summary="Give a group the assignment's dates again")
    def delete(self, request: Request, **path: Any) -> Response:
        set_group_dates(GroupDates(assignment=self.assignment, group=self.get_object().group))
        return Response(status=204)

    def get_object(self) -> GroupDates:
        group = get_object_or_404(self.course.groups, pk=self.kwargs["group"])
        return get_object_or_404(self.get_queryset(), group=group)


class Extensions(InAssignment):
    queryset = Extension.objects.select_related("learner")
    serializer_class = ExtensionSerializer


@extend_schema(summary="List the extensions")
class ExtensionList(Extensions, generics.ListAPIView[Extension]):
    filterset_class = LearnersRows


@extend_schema_view(get=extend_schema(summary="Get a learner's extension"))
class ExtensionDetail(Extensions, generics.RetrieveAPIView[Extension]):
    lookup_field, lookup_url_kwarg = "learner__external_id", "learner"

    @extend_schema(summary="Give a learner more time")
    @transaction.atomic
    def put(self, request: Request, **path: Any) -> Response:
        learner = get_object_or_404(self.course.learners, external_id=path["learner"])
        due_at = self.given(ExtensionSerializer).validated_data["due_at"]
        set_extension(self.assignment, learner, due_at)
        return self.shown(self.get_object())

    @extend_schema(summary="Take a learner's extension away")
    def delete(self, request: Request, **path: Any) -> Response:
        set_extension(self.assignment, self.get_object().learner, None)
        return Response(status=204)
