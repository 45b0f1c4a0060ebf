from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from essays.api.serializers.scales import ScaleChangeSerializer, ScaleSerializer
from essays.api.views.base import EssaysView
from essays.models import Scale
from lms.api.filters import Changes
from lms.api.scope import courses_of

_SHARED = "This scale is shared with a course that the key cannot use, so it cannot be changed."


class Scales(EssaysView):
    queryset = Scale.objects.all()
    course_path = "courses"
    serializer_class = ScaleSerializer


@extend_schema_view(get=extend_schema(summary="List the scales that the course may use"))
class ScaleList(Scales, generics.ListAPIView[Scale]):
    filterset_class = Changes

    @extend_schema(summary="Create a scale for the course", responses={201: ScaleSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        scale = self.given(ScaleSerializer).save()
        return self.shown(scale, status=201, headers=self.location(f"scales/{scale.slug}/"))


@extend_schema_view(get=extend_schema(summary="Get a scale"))
class ScaleDetail(Scales, generics.RetrieveAPIView[Scale]):
    lookup_field, lookup_url_kwarg = "slug", "scale"

    @extend_schema(
        summary="Edit a scale",
        description="A change that would alter the meaning of a mark or a model is refused.",
        request=ScaleChangeSerializer,
    )
    def patch(self, request: Request, **path: Any) -> Response:
        sharers = self.get_object().courses.filter(archived_at=None)
        if sharers.exclude(pk__in=courses_of(request)).exists():
            raise PermissionDenied(_SHARED, "shared_scale")
        return self.patched(ScaleChangeSerializer)
