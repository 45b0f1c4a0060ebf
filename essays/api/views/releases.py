from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from essays.api.filters import GradebookFilters, OutcomeFilters
from essays.api.serializers import releases as serializers
from essays.api.views.base import EssaysView, InAssignment
from essays.marking.choosing import release_chosen, withdraw_chosen
from essays.marking.outcomes import outcomes
from essays.marking.stages import essays_of
from essays.models import Essay, GradebookEntry
from lms.cohorts import Cohort


@extend_schema(summary="List what has been released or withdrawn, for a gradebook")
class ReleaseList(EssaysView, generics.ListAPIView[GradebookEntry]):
    queryset = GradebookEntry.objects.select_related("learner", "release").prefetch_related(
        "assignment__scale"
    )
    course_path = "assignment__course"
    serializer_class = serializers.GradebookEntrySerializer
    filterset_class = GradebookFilters


@extend_schema(summary="List what a release would tell each learner")
class OutcomeList(InAssignment, generics.ListAPIView[Essay]):
    queryset = Essay.objects.none()  # For the schema.
    serializer_class = serializers.OutcomeSerializer
    filterset_class = OutcomeFilters

    def get_queryset(self) -> QuerySet[Essay]:
        return essays_of(Cohort(self.course), self.assignment).only("assignment")

    def paginate_queryset(self, queryset: Any) -> Any:
        page = Essay.objects.filter(
            pk__in=[e.pk for e in super().paginate_queryset(queryset) or ()]
        )
        return sorted(outcomes(page, self.assignment.scale), key=lambda each: each.row["pk"])


class Releasing(InAssignment):
    serializer_class = serializers.ReleasedSerializer

    @extend_schema(
        summary="Release marks to the learners",
        description="If any essay or token that is named cannot be released, nothing is.",
        request=serializers.ReleaseOrderSerializer,
    )
    def post(self, request: Request, **path: Any) -> Response:
        order = self.given(serializers.ReleaseOrderSerializer).validated_data
        cohort, accepted = Cohort(self.course, order.get("group")), order.get("accept", [])
        return self.shown(
            release_chosen(cohort, self.assignment, self.key, _named(order), accepted)
        )


class Withdrawing(InAssignment):
    serializer_class = serializers.WithdrawnSerializer

    @extend_schema(summary="Withdraw released marks", request=serializers.WithdrawalSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        order = self.given(serializers.WithdrawalSerializer).validated_data
        cohort = Cohort(self.course, order.get("group"))
        count = withdraw_chosen(cohort, self.assignment, self.key, _named(order))
        return self.shown({"withdrawn": count})


def _named(order: dict[str, Any]) -> list[int] | None:
    """None stands for all of the cohort's essays."""
    return None if order.get("all") or order.get("group") else order.get("essays", [])
