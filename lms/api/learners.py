from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from drf_spectacular.utils import (
    extend_schema,
    extend_schema_field,
    extend_schema_serializer,
    extend_schema_view,
)
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lms.api.examples import TIME, answered, sent
from lms.api.filters import Changes, IdFilter, StrictBooleanFilter
from lms.api.scope import CourseView
from lms.models import Learner
from lms.people import enrolling

MOST_AT_ONCE = 5000
MOST_GROUPS = 50
STATUSES = ["active", "left", "past_writer"]

_NEW = {"id": "u17", "name": "Sample Learner", "email": "u17@school.example", "groups": ["7a"]}
_SHOWN = _NEW | {
    "first_language": "",
    "active": True,
    "status": "active",
    "simulated": False,
    "test_student": False,
    "updated_at": TIME,
}


class GroupNames(serializers.ListField):
    child = serializers.CharField(max_length=200)

    def to_representation(self, groups: Any) -> list[str]:
        return [group.name for group in groups.all()]


@extend_schema_serializer(examples=[sent(_NEW), answered(_SHOWN)])
class LearnerSerializer(serializers.ModelSerializer[Learner]):
    groups = GroupNames(
        required=False,
        max_length=MOST_GROUPS,
        help_text="The names of all their groups. One that the course lacks is made.",
    )
    status = serializers.SerializerMethodField(
        help_text="A `past_writer` was never in the class: they came with imported past essays."
    )
    simulated = serializers.BooleanField(source="is_simulated", read_only=True)
    test_student = serializers.BooleanField(source="is_trial", read_only=True)

    class Meta:
        model = Learner
        fields = ["id", "name", "email", "first_language", "groups", "active", "status"]
        fields += ["simulated", "test_student", "updated_at"]
        extra_kwargs = {"id": {"source": "external_id"}, "active": {"source": "is_active"}}

    @extend_schema_field(serializers.ChoiceField(STATUSES))
    def get_status(self, learner: Learner) -> str:
        if learner.is_active:
            return "active"
        return "past_writer" if learner.is_past_writer else "left"

    def create(self, validated_data: dict[str, Any]) -> Learner:
        course = self.context["view"].course
        enrolling.enrol_newcomer(course, validated_data)
        return course.learners.get(external_id=validated_data["external_id"])


@extend_schema_serializer(examples=[sent({"groups": ["7b"], "first_language": "Thai"})])
class LearnerChangeSerializer(LearnerSerializer):
    id = serializers.CharField(source="external_id", read_only=True)

    def update(self, learner: Learner, validated_data: dict[str, Any]) -> Learner:
        enrolling.amend(learner, validated_data)
        return generics.get_object_or_404(Learner.objects.all(), pk=learner.pk)


@extend_schema_serializer(examples=[sent({"learners": [_NEW, {"id": "u9", "active": False}]})])
class EnrolmentSerializer(serializers.Serializer[Any]):
    # Unlike a ListField, it counts the rows before it reads them.
    learners = LearnerSerializer(many=True, max_length=MOST_AT_ONCE)  # type: ignore[call-arg]

    def validate_learners(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        first_rows: dict[str, int] = {}
        repeats = {
            str(number): {"id": [f"Row {first} has the same ID."]}
            for number, row in enumerate(rows)
            if (first := first_rows.setdefault(row["external_id"], number)) != number
        }
        if repeats:
            raise serializers.ValidationError(repeats)
        return rows


@extend_schema_serializer(examples=[answered({"created": 1, "changed": 1, "unchanged": 0})])
class EnrolledSerializer(serializers.Serializer[enrolling.Enrolled]):
    created = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class LearnerFilters(Changes):
    active = StrictBooleanFilter("is_active")
    status = django_filters.ChoiceFilter(
        choices=[(status, status) for status in STATUSES], method="with_status"
    )
    group = IdFilter("groups", help_text="A group's ID.")
    email = django_filters.CharFilter(lookup_expr="iexact", help_text="In any letter case.")
    test_student = StrictBooleanFilter("is_trial")

    def with_status(self, rows: QuerySet[Learner], name: str, status: str) -> QuerySet[Learner]:
        absent = Q(is_active=False, is_past_writer=status == "past_writer")
        return rows.filter(Q(is_active=True) if status == "active" else absent)


class Learners(CourseView):
    queryset = Learner.objects.prefetch_related("groups")
    serializer_class: type[LearnerSerializer] = LearnerSerializer
    lookup_field = "external_id"


@extend_schema_view(
    get=extend_schema(summary="List the learners"),
    post=extend_schema(summary="Enrol a learner under your own ID"),
)
class LearnerList(Learners, generics.ListCreateAPIView[Learner]):
    filterset_class = LearnerFilters

    def get_success_headers(self, data: Any) -> dict[str, str]:
        return self.location(f"learners/{data['id']}/")


@extend_schema(responses=LearnerSerializer)
@extend_schema_view(
    get=extend_schema(summary="Get a learner"),
    patch=extend_schema(summary="Change a learner, or record that they have left"),
)
class LearnerDetail(Learners, generics.RetrieveUpdateAPIView[Learner]):
    serializer_class = LearnerChangeSerializer
    http_method_names = ["get", "patch", "head", "options"]


class Enrolments(CourseView):
    serializer_class = EnrolmentSerializer

    def prepare(self, request: Request) -> None:
        self.given = self.get_serializer(data=request.data)
        self.given.is_valid(raise_exception=True)

    @extend_schema(
        summary="Enrol or update many learners at once",
        description="All rows take effect, or none. A field that a row leaves out stays as it is, "
        "and so does a learner who has no row.",
        tags=["learners"],
        responses={200: EnrolledSerializer},
    )
    def post(self, request: Request, **path: Any) -> Response:
        enrolled = enrolling.enrol(self.course, self.given.validated_data["learners"])
        return Response(EnrolledSerializer(enrolled).data)
