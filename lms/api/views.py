from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from lms.api.base import KeyView
from lms.api.scope import CourseView, courses_of
from lms.models import Course, Learner


class CourseSerializer(serializers.ModelSerializer[Course]):
    class Meta:
        model = Course
        fields = ["slug", "title", "language"]


class LearnerSerializer(serializers.ModelSerializer[Learner]):
    simulated = serializers.BooleanField(source="is_simulated", read_only=True)

    class Meta:
        model = Learner
        fields = ["id", "name", "first_language", "simulated"]
        extra_kwargs = {"id": {"source": "external_id"}}

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Learner:
        learner, created = Learner.objects.get_or_create(
            course=self.context["view"].course,
            external_id=validated_data["external_id"],
            defaults=validated_data,
        )
        if not created:
            raise serializers.ValidationError({"id": ["This learner is already enrolled."]})
        return learner


class LearnerChangeSerializer(LearnerSerializer):
    id = serializers.CharField(source="external_id", read_only=True)


class Courses(KeyView):
    serializer_class = CourseSerializer
    lookup_field = "slug"

    def get_queryset(self) -> QuerySet[Course]:
        return courses_of(self.request)


@extend_schema(summary="List the courses that the key may use", tags=["courses"])
class CourseList(Courses, generics.ListAPIView[Course]):
    pass


@extend_schema(summary="Get a course", tags=["courses"])
class CourseDetail(Courses, generics.RetrieveAPIView[Course]):
    pass


class Learners(CourseView):
    queryset = Learner.objects.all()
    serializer_class: type[LearnerSerializer] = LearnerSerializer
    lookup_field = "external_id"


@extend_schema_view(
    get=extend_schema(summary="List the learners"),
    post=extend_schema(summary="Enrol a learner under your own ID"),
)
class LearnerList(Learners, generics.ListCreateAPIView[Learner]):
    pass


@extend_schema_view(
    get=extend_schema(summary="Get a learner", responses=LearnerSerializer),
    patch=extend_schema(
        summary="Change a learner's name or first language", responses=LearnerSerializer
    ),
)
class LearnerDetail(Learners, generics.RetrieveUpdateAPIView[Learner]):
    serializer_class = LearnerChangeSerializer
    http_method_names = ["get", "patch", "head", "options"]
