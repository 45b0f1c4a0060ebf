"""Exporting play, and importing it. `comprehension.exchange.rows` has the same format as types."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.base import checked
from comprehension.api.hits import HitFilter
from comprehension.api.serializers import (
    ClueSerializer,
    PieceSerializer,
    check_wording,
    links_field,
    side_field,
    token_field,
)
from comprehension.engine.bitext import MAX_TOKENS
from comprehension.engine.game import MAX_GUESS_LENGTH
from comprehension.exchange import queueing
from comprehension.exchange.exporting import exportable, rows_of
from comprehension.exchange.importing import import_play
from comprehension.exchange.plans import MOST_NEW_SYNONYMS, plan_import
from comprehension.models import Hit
from lms.api.filters import StrictBooleanFilter
from lms.api.jobs import JobSerializer, accepted
from lms.api.pagination import Pages
from lms.api.scope import CourseView

MOST_HITS = 1_000
MOST_SUBMISSIONS = 5_000
# In the game, each round moves or translates at least one phrase.
MOST_ROUNDS = 2 * MAX_TOKENS


class TimeField(serializers.DateTimeField):
    """Another site's time with no offset could be hours out, and so out of order."""

    def enforce_timezone(self, value: datetime) -> datetime:
        if timezone.is_naive(value):
            raise serializers.ValidationError("Give its offset, as in 2027-01-31T09:00:00Z.")
        return super().enforce_timezone(value)


def _list(child: serializers.Serializer[Any], most: int, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=child, max_length=most, **options)


class PlayedSynonymSerializer(serializers.Serializer[Any]):
    token = token_field()
    english = serializers.CharField(max_length=MAX_GUESS_LENGTH)


class PlayedSentenceSerializer(serializers.Serializer[Any]):
    foreign = side_field(help_text="With a space between each two tokens.")
    english = side_field(required=False, allow_blank=True)
    links = links_field("With `english`, they let the sentence be added if the course lacks it.")
    synonyms = _list(
        PlayedSynonymSerializer(),
        MOST_NEW_SYNONYMS,
        required=False,
        help_text="Other right answers, which the course then accepts too.",
    )
    text = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="The title of its text."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        check_wording(attrs)
        return attrs


class PlayedGuessSerializer(serializers.Serializer[Any]):
    token = token_field()
    text = serializers.CharField(max_length=MAX_GUESS_LENGTH, allow_blank=True)
    reference = side_field(
        required=False, help_text="The right answer. It is used only if the word has no link here."
    )


class PlayedRoundSerializer(serializers.Serializer[Any]):
    time = TimeField()
    shown = _list(
        PieceSerializer(),
        2 * MAX_TOKENS,
        required=False,
        help_text="Left out: the foreign sentence, with a box for each of the `guesses`.",
    )
    guesses = _list(PlayedGuessSerializer(), MAX_TOKENS, min_length=1)
    clues = _list(ClueSerializer(), MAX_TOKENS, required=False, help_text="What it then revealed.")


class PlayedHitSerializer(serializers.Serializer[Any]):
    learner = serializers.CharField(max_length=255)
    simulated = serializers.BooleanField(required=False)
    sentence = PlayedSentenceSerializer()
    started_at = TimeField(required=False, help_text="Left out: the first submission's time.")
    finished_at = TimeField(
        required=False, allow_null=True, help_text="Left out: the last one's. Null: still open."
    )
    submissions = _list(PlayedRoundSerializer(), MOST_ROUNDS, min_length=1)


class PlaySerializer(serializers.Serializer[Any]):
    hits = _list(PlayedHitSerializer(), MOST_HITS)

    def validate_hits(self, hits: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if sum(len(hit["submissions"]) for hit in hits) > MOST_SUBMISSIONS:
            raise serializers.ValidationError(
                f"Import at most {MOST_SUBMISSIONS:,} submissions at a time."
            )
        return hits


class ImportedPlaySerializer(serializers.Serializer[Any]):
    submissions = serializers.IntegerField(help_text="How many were added.")
    already_here = serializers.IntegerField(help_text="How many were not, being here already.")
    hits = serializers.IntegerField(help_text="How many were added.")
    sentences = serializers.IntegerField(help_text="How many were added.")
    learners = serializers.IntegerField(help_text="How many simulated ones were enrolled.")


class ExportFilter(HitFilter):
    simulated = StrictBooleanFilter("learner__is_simulated")


class ExportPages(Pages):
    max_page_size = 500  # So that a page of usual HITs is small enough to be sent to an import.


class Export(CourseView, generics.ListAPIView[Hit]):
    queryset = exportable().select_related("learner").defer("state")
    course_path = "learner__course"
    serializer_class = PlayedHitSerializer
    filterset_class = ExportFilter
    pagination_class = ExportPages

    @extend_schema(
        summary="Export submissions, HIT by HIT, in the form that an import takes",
        examples=[examples.PLAYED_HIT],
    )
    def get(self, request: Request, *args: Any, **path: Any) -> Response:
        hits = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        return self.get_paginated_response(rows_of(hits or []))


class Import(CourseView):
    serializer_class = PlaySerializer

    def prepare(self, request: Request) -> None:
        self.rows = dict(enumerate(checked(self.get_serializer(data=request.data))["hits"]))
        plan = plan_import(self.course, self.rows)
        self.is_large = queueing.is_large(plan)
        if not self.is_large:
            for arrival in plan.arrivals:
                queueing.rehearse(arrival)

    @extend_schema(
        summary="Import submissions that were played elsewhere",
        description=f"All or none. 202 if more than {queueing.MOST_ROUNDS_AT_ONCE} are new.",
        responses={200: ImportedPlaySerializer, 202: JobSerializer},
        examples=[*examples.IMPORTS, examples.IMPORTED],
    )
    def post(self, request: Request, **path: Any) -> Response:
        if self.is_large:
            return accepted(self, queueing.queue_import(self.course, self.rows))
        return Response(import_play(self.course, self.rows)._asdict())
