from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.base import LearnerView, query_of
from comprehension.insights.vocabulary import STAGES, Entry, vocabulary_of
from lms.api.pagination import Slices

STAGE_KEYS = [stage.key for stage in STAGES]


class VocabularyEntrySerializer(serializers.Serializer[Any]):
    forms = serializers.ListField(child=serializers.CharField(), help_text="Of one lemma.")
    meanings = serializers.ListField(child=serializers.CharField())
    stage = serializers.ChoiceField(
        STAGE_KEYS,
        source="stage.key",
        help_text=" ".join(f"`{stage.key}`: {stage.meaning}." for stage in STAGES),
    )
    tries = serializers.IntegerField(help_text="Guesses in a HIT's first round.")
    right = serializers.IntegerField()
    met_at = serializers.DateTimeField(help_text="When they last tried it, or asked for it.")
    worth_revising = serializers.BooleanField(source="is_worth_revising")


class VocabularyQuerySerializer(serializers.Serializer[Any]):
    stage = serializers.ChoiceField(STAGE_KEYS, required=False)
    worth_revising = serializers.BooleanField(required=False)
    search = serializers.CharField(required=False, help_text="Part of a form or of a meaning.")
    met_since = serializers.DateTimeField(required=False)


class Vocabulary(LearnerView):
    serializer_class = VocabularyEntrySerializer
    pagination_class = Slices
    paginator: Slices

    @extend_schema(
        summary="List the words that a learner has met, in alphabetical order",
        parameters=[VocabularyQuerySerializer],
        responses=VocabularyEntrySerializer(many=True),
        examples=[examples.VOCABULARY_ENTRY],
    )
    def get(self, request: Request, **path: Any) -> Response:
        learner = self.get_object()
        query = query_of(request, VocabularyQuerySerializer)
        entries = [entry for entry in vocabulary_of(learner) if _matches(entry, query)]
        entries.sort(key=lambda entry: min(map(str.casefold, entry.forms)))
        page = self.paginator.cut(entries, request)
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


def _matches(entry: Entry, query: dict[str, Any]) -> bool:
    wanted = query.get("search", "").casefold()
    return (
        query.get("stage", entry.stage.key) == entry.stage.key
        and query.get("met_since", entry.met_at) <= entry.met_at
        and any(wanted in word.casefold() for word in entry.forms + entry.meanings)
        and ("worth_revising" not in query or query["worth_revising"] == entry.is_worth_revising)
    )
