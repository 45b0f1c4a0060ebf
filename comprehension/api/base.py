from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from lms.api.errors import Conflict
from lms.api.scope import CourseView
from lms.archives import Archived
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


@contextmanager
def as_conflict(code: str) -> Iterator[None]:
    """For an operation that takes no input, and so can refuse only for the state of things."""
    try:
        yield
    except Archived:
        raise
    except ValidationError as refusal:
        raise Conflict(" ".join(refusal.messages), code) from refusal
