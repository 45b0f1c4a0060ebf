"""Every API read starts from the courses that the key may use."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request

from lms.api.base import KeyView
from lms.archives import Archived
from lms.models import ApiKey, Course, Learner


def courses_of(request: Request) -> QuerySet[Course]:
    if isinstance(request.auth, ApiKey):
        return request.auth.courses.all()
    return Course.objects.none()


def course_url(request: Request, slug: str, path: str = "") -> str:
    return request.build_absolute_uri(f"/api/v1/courses/{slug}/{path}")


class CourseView(KeyView):
    """A view below `courses/{slug}/`. `queryset` is narrowed to that course by `course_path`."""

    course_path = "course"
    lookup_url_kwarg = "id"
    writes_to_archives = False  # Only erasure should.

    @cached_property
    def course(self) -> Course:
        return get_object_or_404(courses_of(self.request), slug=self.kwargs["slug"])

    def find_course(self) -> Course:
        return self.course

    def check_writable(self) -> None:
        if self.course.archived_at and not self.writes_to_archives:
            raise Archived

    def location(self, path: str) -> dict[str, str]:
        """The header that points at a path below the course."""
        return {"Location": course_url(self.request, self.course.slug, path)}

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(**{self.course_path: self.course})


class CourseRowField(serializers.SlugRelatedField[Any]):
    """Names a row of the view's course. Rows of other courses do not exist for it."""

    queryset: QuerySet[Any]

    def __init__(self, course_path: str = "course", **options: Any) -> None:
        self.course_path = course_path
        super().__init__(**options)

    def get_queryset(self) -> QuerySet[Any]:
        return self.queryset.filter(**{self.course_path: self.context["view"].course})

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(serializers.CharField().run_validation(data))


def learner_field(**options: Any) -> CourseRowField:
    return CourseRowField(slug_field="external_id", queryset=Learner.objects.all(), **options)
