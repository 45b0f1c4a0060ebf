from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension import play
from comprehension.api import examples
from comprehension.api.base import checked
from comprehension.api.serializers import PieceSerializer
from comprehension.engine.game import boxes_required
from comprehension.models import Hit, Sentence
from lms.api.filters import Changes, IdFilter, StrictBooleanFilter
from lms.api.scope import CourseRowField, CourseView, learner_field


class HitSerializer(serializers.ModelSerializer[Hit]):
    learner = learner_field()
    sentence = CourseRowField(
        "text__course",
        slug_field="id",
        queryset=Sentence.objects.all(),
        required=False,
        help_text="Leave it out to resume the open HIT or take the next sentence.",
    )
    next_round = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="Null once the HIT is finished."
    )
    shown = PieceSerializer(source="macaronic.pieces", many=True, read_only=True)
    guesses_required = serializers.SerializerMethodField()

    class Meta:
        model = Hit
        fields = [
            *("id", "learner", "sentence", "next_round", "shown", "guesses_required", "points"),
            *("started_at", "finished_at", "updated_at"),
        ]
        read_only_fields = ["points", "finished_at"]
        validators: list[Any] = []

    def get_guesses_required(self, hit: Hit) -> int:
        return 0 if hit.finished_at else boxes_required(hit.macaronic())


class HitFilter(Changes):
    learner = django_filters.CharFilter("learner__external_id", help_text="Your ID for them.")
    sentence = IdFilter()
    text = IdFilter("sentence__text", help_text="A text's ID.")
    finished = StrictBooleanFilter(method="by_state")

    def by_state(self, hits: QuerySet[Hit], _: str, is_finished: bool) -> QuerySet[Hit]:
        return hits.filter(finished_at__isnull=not is_finished)


class Hits(CourseView):
    # Fetched apart, a sentence is parsed once for all of its HITs.
    queryset = Hit.objects.select_related("learner").prefetch_related("sentence")
    course_path = "learner__course"
    serializer_class = HitSerializer


class HitList(Hits, generics.ListAPIView[Hit]):
    filterset_class = HitFilter

    @extend_schema(summary="List the HITs", examples=[examples.HIT])
    def get(self, request: Request, *args: Any, **path: Any) -> Response:
        return self.list(request)

    def prepare(self, request: Request) -> None:
        """The model may have to choose the sentence. A second run would resume the same HIT."""
        given = checked(self.get_serializer(data=request.data))
        self.hit = play.start_hit(given["learner"], given.get("sentence"))

    @extend_schema(
        summary="Start or resume a learner's play of a sentence",
        responses={201: HitSerializer},
        examples=[examples.NEW_HIT, examples.HIT],
    )
    def post(self, request: Request, **path: Any) -> Response:
        headers = self.location(f"hits/{self.hit.pk}/")
        return Response(self.get_serializer(self.hit).data, 201, headers=headers)


@extend_schema(summary="Get a HIT as the learner should now see it", examples=[examples.HIT])
class HitDetail(Hits, generics.RetrieveAPIView[Hit]):
    pass
