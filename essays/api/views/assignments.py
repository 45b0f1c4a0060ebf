from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from essays.api.filters import AssignmentFilters
from essays.api.serializers.assignments import AssignmentChangeSerializer, AssignmentSerializer
from essays.api.views.base import EssaysView
from essays.models import Assignment
from essays.writing.assignments import delete_assignment
from lms.api.errors import as_conflict


class Assignments(EssaysView):
    queryset = Assignment.objects.select_related("scale")
    serializer_class = AssignmentSerializer


@extend_schema_view(get=extend_schema(summary="List the assignments"))
class AssignmentList(Assignments, generics.ListAPIView[Assignment]):
    filterset_class = AssignmentFilters

    @extend_schema(summary="Set an assignment", responses={201: AssignmentSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        made = self.given(AssignmentSerializer).save()
        return self.shown(made, status=201, headers=self.location(f"assignments/{made.slug}/"))


@extend_schema_view(get=extend_schema(summary="Get an assignment"))
class AssignmentDetail(Assignments, generics.RetrieveAPIView[Assignment]):
    lookup_field, lookup_url_kwarg = "slug", "assignment"

    @extend_schema(summary="Edit an assignment", request=AssignmentChangeSerializer)
    def patch(self, request: Request, **path: Any) -> Response:
        return self.patched(AssignmentChangeSerializer)

    @extend_schema(summary="Delete an assignment that has no essays, with any drafts")
    def delete(self, request: Request, **path: Any) -> Response:
        with as_conflict("has_essays"):
            delete_assignment(self.get_object())
        return Response(status=204)
