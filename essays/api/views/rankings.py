from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from essays.api.filters import RankingFilters
from essays.api.pagination import WholeUnlessLimited
from essays.api.serializers.rankings import RankingSerializer
from essays.api.serializers.results import summary_of
from essays.api.views.base import InAssignment
from essays.models import Essay
from essays.ranking import next_to_mark, places_with_figures, scoring_version
from essays.results import Summary

_PAGING = [
    OpenApiParameter(each["name"], each["schema"], description=each["description"])
    for each in WholeUnlessLimited().get_schema_operation_parameters(None)
]


class Ranking(InAssignment):
    queryset = Essay.objects.all()
    serializer_class = RankingSerializer
    filterset_class = RankingFilters

    @extend_schema(summary="Rank an assignment's essays", parameters=_PAGING, filters=True)
    def get(self, request: Request, **path: Any) -> HttpResponse:
        assignment, pages = self.assignment, WholeUnlessLimited()
        essays: Any = self.filter_queryset(self.get_queryset())
        shown = pages.cut(places_with_figures(essays, assignment.scale), request)
        rows = [
            {"essay": pk, "learner": writer, "rank": rank, "ranked_by": by}
            | summary_of(Summary(assignment, figures))
            for (pk, rank, by), writer, figures in shown
        ]
        answer = {
            "results": rows,
            "next": pages.get_next_link(),
            "mark_next": next_to_mark(essays),
            "note": assignment.note,
            "warnings": scoring_version(assignment)[1],
        }
        # DRF's `Response` would keep the rows in a cycle, whose collection stalls a later request.
        return HttpResponse(JSONRenderer().render(answer), JSONRenderer.media_type)
