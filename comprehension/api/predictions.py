from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.alignments import links_of
from comprehension.api import examples
from comprehension.api.base import LearnerView, checked, query_of
from comprehension.api.serializers import (
    ModelPageSerializer,
    WeightSerializer,
    check_fit,
    check_wording,
    links_field,
    side_field,
)
from comprehension.engine.tokens import tokenise
from comprehension.models import Sentence
from comprehension.predictions import live_version, predict, why_little_evidence
from comprehension.strategies import Strategies
from lms.api.filters import LARGEST_ID
from lms.api.pagination import Pages


class LikelyGuessSerializer(serializers.Serializer[Any]):
    word = serializers.CharField()
    p = serializers.FloatField(help_text="Its chance, given that the learner guesses.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return vars(instance)


class WordPredictionSerializer(serializers.Serializer[Any]):
    token = serializers.IntegerField()
    foreign = serializers.CharField()
    reference = serializers.CharField(help_text="Empty if the sentence has no links.")
    p_correct = serializers.FloatField(
        allow_null=True,
        help_text="The chance that the learner guesses right. Null with no reference.",
    )
    p_blank = serializers.FloatField(help_text="The chance that they leave the box blank.")
    guesses = LikelyGuessSerializer(many=True)


class _SentencePredictionSerializer(serializers.Serializer[Any]):
    foreign = serializers.CharField(source="sentence.foreign")
    english = serializers.CharField(source="sentence.english")
    model_version = serializers.IntegerField(allow_null=True)
    context_pending = serializers.BooleanField(
        help_text="True if it was made without the language model, whose reading is now queued."
    )
    words = WordPredictionSerializer(many=True)


class _EvidenceSerializer(serializers.Serializer[Any]):
    little_evidence = serializers.BooleanField(help_text="True if the chances are rough.")
    note = serializers.CharField(help_text="Why there is little evidence, if so.")


class PredictionSerializer(_SentencePredictionSerializer):
    sentence = serializers.IntegerField(source="sentence.pk")


class PredictionPageSerializer(ModelPageSerializer, _EvidenceSerializer):
    results = PredictionSerializer(many=True)
    cluster = serializers.CharField(allow_null=True, help_text="The id of the learner's cluster.")
    weights = WeightSerializer(many=True)


class NewPredictionSerializer(_SentencePredictionSerializer, _EvidenceSerializer):
    links = serializers.CharField(source="sentence.links")
    links_pending = serializers.BooleanField(
        source="sentence.awaits_links",
        help_text="True if it was made without links, which a worker will now look for.",
    )


class NewSentenceSerializer(serializers.Serializer[Any]):
    foreign = side_field()
    english = side_field(required=False, allow_blank=True)
    links = links_field("Left out, they are found for you, and the tokens are spaced.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("links"):
            check_wording(attrs)
        for side in ("foreign", "english"):
            tokens = (str.split if attrs.get("links") else tokenise)(attrs.get(side, ""))
            check_fit(side, tokens)
            attrs[side] = " ".join(tokens)
        if not attrs["foreign"]:
            raise serializers.ValidationError({"foreign": "This sentence has no words."})
        return attrs


class PredictionQuerySerializer(serializers.Serializer[Any]):
    sentence = serializers.IntegerField(required=False, help_text="Predict for this one only.")
    text = serializers.IntegerField(
        required=False, min_value=1, max_value=LARGEST_ID, help_text="Only this text's sentences."
    )
    limit = serializers.IntegerField(required=False, min_value=1, help_text="10, at most 50.")
    cursor = serializers.CharField(required=False, allow_blank=True)


class PredictionPages(Pages):
    page_size = 10
    max_page_size = 50


class Predictions(LearnerView):
    serializer_class = PredictionPageSerializer
    only_reads = True

    @extend_schema(
        summary="Predict a learner's guesses, sentence by sentence",
        parameters=[PredictionQuerySerializer],
        examples=[examples.PREDICTIONS],
    )
    def get(self, request: Request, **path: Any) -> Response:
        learner, sentences = self.get_object(), Sentence.objects.playable_in(self.course)
        query, pages = (
            query_of(request, PredictionQuerySerializer),
            PredictionPages(),
        )
        if "text" in query:
            sentences = sentences.filter(text=query["text"])
        if "sentence" in query:
            page, next_page = [generics.get_object_or_404(sentences, pk=query["sentence"])], None
        else:
            page = pages.paginate_queryset(sentences, request) or []
            next_page = pages.get_next_link()

        version = live_version(self.course)
        strategies = Strategies(self.course, version) if version else None
        group = strategies.group_of(learner) if strategies else None
        note = why_little_evidence(version, learner)
        answer = {
            "results": predict(version, learner, page),
            "next": next_page,
            "model_version": version.number if version else None,
            "little_evidence": bool(note),
            "note": note,
            "cluster": group.id if group else None,
            "weights": strategies.weights_of(learner) if strategies else [],
        }
        return Response(self.get_serializer(answer).data)

    @extend_schema(
        summary="Predict a learner's guesses at a sentence that is in no text",
        request=NewSentenceSerializer,
        responses=NewPredictionSerializer,
        examples=[examples.NEW_SENTENCE, examples.NEW_PREDICTION],
    )
    def post(self, request: Request, **path: Any) -> Response:
        learner = self.get_object()
        sentence = Sentence(**checked(NewSentenceSerializer(data=request.data)))
        if sentence.english and not sentence.links:
            links = links_of(self.course, sentence.foreign, sentence.english)
            sentence.links, sentence.awaits_links = links or "", links is None
        version = live_version(self.course)
        [prediction] = predict(version, learner, [sentence])
        note = why_little_evidence(version, learner)
        answer = vars(prediction) | {"little_evidence": bool(note), "note": note}
        return Response(NewPredictionSerializer(answer).data)
