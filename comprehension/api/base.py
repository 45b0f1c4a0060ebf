from typing import Any

from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from lms.api.scope import CourseView
from lms.models import Learner


class LearnerView(CourseView):
    """A view below `learners/{id}/`."""

    queryset = Learner.objects.all()
    lookup_field = "external_id"
    filter_backends = ()


def checked(serializer: BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def query_of(request: Request, serializer: type[BaseSerializer[Any]]) -> dict[str, Any]:
    """As a plain dict. In a form, an empty value counts as left out, and a missing one as false."""
    return checked(serializer(data=request.query_params.dict()))
