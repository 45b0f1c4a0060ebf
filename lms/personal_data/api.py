from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from lms.api.examples import TIME, answered
from lms.api.jobs import JobSerializer, accepted
from lms.api.scope import CourseView
from lms.models import Learner
from lms.personal_data.erasure import erase
from lms.personal_data.exporting import export

_ROW = {"type": "object", "additionalProperties": {}}
_HEAD = {
    "exported_at": {"type": "string", "format": "date-time"},
    "course": {"type": "string"},
    "learner": _ROW,
    "account": _ROW | {"nullable": True},
}
_EXPORT = {
    "type": "object",
    "properties": _HEAD,
    "required": list(_HEAD),
    "additionalProperties": {"type": "array", "items": _ROW},
}
_SHORTENED_EXPORT = {
    "exported_at": TIME,
    "course": "german",
    "learner": {"external_id": "s-1042", "name": "Example Learner", "is_active": True},
    "account": None,
    "groups": [{"name": "9a"}],
    "essays": [{"assignment": "journey", "text": "Last summer…", "mark": {"value": 14}}],
}


class OneLearner(CourseView):
    queryset = Learner.objects.select_related("course")
    lookup_field = "external_id"


class Export(OneLearner):
    @extend_schema(
        summary="Export everything stored about a learner",
        description="After the four fixed fields, each field lists one kind of record.",
        tags=["learners"],
        responses={200: OpenApiResponse(_EXPORT, "The learner's data.")},
        examples=[answered(_SHORTENED_EXPORT, "Shortened")],
    )
    def get(self, request: Request, **path: Any) -> Response:
        return Response(export(self.get_object(), self.key), headers={"Cache-Control": "no-store"})


class Erasure(OneLearner):
    writes_to_archives = True

    @extend_schema(
        summary="Erase a learner",
        description="Their work is gone when this answers. The job retrains the models that "
        "learned from them, and deletes the versions that did. It cannot be undone.",
        tags=["learners"],
        request=None,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, **path: Any) -> Response:
        return accepted(self, erase(self.get_object(), self.key))


urlpatterns = [
    path("learners/<str:id>/export/", Export.as_view()),
    path("learners/<str:id>/erasure/", Erasure.as_view()),
]
