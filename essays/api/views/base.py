from functools import cached_property
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from essays.models import Assignment
from lms.api.scope import CourseView

_Serializer = TypeVar("_Serializer", bound=BaseSerializer[Any])


class EssaysView(CourseView):
    def given(self, kind: type[_Serializer], instance: Any = None, **options: Any) -> _Serializer:
        """The request's body, checked."""
        options = {"data": self.request.data, "context": self.get_serializer_context()} | options
        serializer = kind(instance, **options)
        serializer.is_valid(raise_exception=True)
        return serializer

    def shown(self, instance: Any, **options: Any) -> Response:
        return Response(self.get_serializer(instance).data, **options)

    @transaction.atomic
    def patched(self, kind: type[BaseSerializer[Any]]) -> Response:
        """Under the row's lock, so that two changes of different fields both hold."""
        row = self.get_object()
        held = get_object_or_404(type(row).objects.select_for_update(no_key=True), pk=row.pk)
        return self.shown(self.given(kind, held, partial=True).save())


class InAssignment(EssaysView):
    """A view below `assignments/{assignment}/`. `queryset` is narrowed to that assignment."""

    course_path = "assignment__course"

    @cached_property
    def assignment(self) -> Assignment:
        assignments = self.course.assignments.select_related("scale")
        return get_object_or_404(assignments, slug=self.kwargs["assignment"])

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        _ = self.assignment

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(assignment=self.assignment)
