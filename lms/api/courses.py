from typing import Any

import django_filters
from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_serializer, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from lms.api.base import KeyView
from lms.api.examples import TIME, answered, sent
from lms.api.filters import Changes, StrictBooleanFilter
from lms.api.scope import CourseView, course_url, courses_of
from lms.models import Course
from lms.people.courses import change_course

_NEW = {"slug": "german", "title": "German 1", "language": "de", "time_zone": "Europe/Berlin"}
_SHOWN = answered(_NEW | {"archived_at": None, "updated_at": TIME})


@extend_schema_serializer(examples=[sent(_NEW), _SHOWN])
class CourseSerializer(serializers.ModelSerializer[Course]):
    class Meta:
        model = Course
        fields = ["slug", "title", "language", "time_zone", "archived_at", "updated_at"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Course:
        course, is_new = Course.objects.get_or_create(
            slug=validated_data["slug"], defaults=validated_data
        )
        if not is_new:  # Made since the slug was checked.
            raise serializers.ValidationError({"slug": "A course already has this slug."})
        self.context["view"].key.courses.add(course)
        return course


@extend_schema_serializer(examples=[sent({"title": "German 1, spring"})])
class CourseChangeSerializer(CourseSerializer):
    slug = serializers.SlugField(read_only=True)

    def update(self, course: Course, validated_data: dict[str, Any]) -> Course:
        names = ("title", "language", "time_zone")
        change_course(course, **{name: getattr(course, name) for name in names} | validated_data)
        return course


class CourseFilters(Changes):
    archived = StrictBooleanFilter("archived_at", "isnull", exclude=True)
    language = django_filters.CharFilter()


@extend_schema(tags=["courses"])
@extend_schema_view(
    get=extend_schema(summary="List the courses that the key may use"),
    post=extend_schema(
        summary="Create a course",
        description="The key must be allowed to create courses. The new one joins its courses.",
    ),
)
class CourseList(KeyView, generics.ListCreateAPIView[Course]):
    serializer_class = CourseSerializer
    filterset_class = CourseFilters

    def get_queryset(self) -> QuerySet[Course]:
        return courses_of(self.request)

    def prepare(self, request: Request) -> None:
        if not self.key.may_create_courses:
            raise PermissionDenied("This API key may not create courses.", "not_permitted")

    def get_success_headers(self, data: Any) -> dict[str, str]:
        return {"Location": course_url(self.request, data["slug"])}


@extend_schema(tags=["courses"], responses=CourseSerializer)
@extend_schema_view(
    get=extend_schema(summary="Get a course"),
    patch=extend_schema(
        summary="Change a course", description="Its language is fixed once it has texts."
    ),
)
class CourseDetail(CourseView, generics.RetrieveUpdateAPIView[Course]):
    serializer_class = CourseChangeSerializer
    http_method_names = ["get", "patch", "head", "options"]

    def get_object(self) -> Course:
        return self.course
