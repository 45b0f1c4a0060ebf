from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema, extend_schema_serializer, extend_schema_view
from rest_framework import generics, serializers

from lms.api.examples import TIME, answered, sent
from lms.api.filters import Changes
from lms.api.scope import CourseView
from lms.models import Group
from lms.people.learners import delete_group, name_group


@extend_schema_serializer(
    examples=[sent({"name": "7c"}), answered({"id": 3, "name": "7c", "updated_at": TIME})]
)
class GroupSerializer(serializers.ModelSerializer[Group]):
    class Meta:
        model = Group
        fields = ["id", "name", "updated_at"]

    def create(self, validated_data: dict[str, Any]) -> Group:
        return name_group(Group(course=self.context["view"].course), validated_data["name"])

    def update(self, group: Group, validated_data: dict[str, Any]) -> Group:
        return name_group(group, validated_data["name"]) if validated_data else group


class GroupFilters(Changes):
    name = django_filters.CharFilter()


class Groups(CourseView):
    queryset = Group.objects.all()
    serializer_class = GroupSerializer


@extend_schema_view(
    get=extend_schema(summary="List the groups"),
    post=extend_schema(
        summary="Create a group", description="To put learners in it, set their `groups`."
    ),
)
class GroupList(Groups, generics.ListCreateAPIView[Group]):
    filterset_class = GroupFilters

    def get_success_headers(self, data: Any) -> dict[str, str]:
        return self.location(f"groups/{data['id']}/")


@extend_schema_view(
    get=extend_schema(summary="Get a group"),
    patch=extend_schema(summary="Rename a group"),
    delete=extend_schema(
        summary="Delete a group",
        description="Its learners stay in the course. Its own due dates and class links go.",
    ),
)
class GroupDetail(Groups, generics.RetrieveUpdateDestroyAPIView[Group]):
    http_method_names = ["get", "patch", "delete", "head", "options"]

    def perform_destroy(self, group: Group) -> None:
        delete_group(group)
