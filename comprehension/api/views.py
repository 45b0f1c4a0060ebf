from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import serializers
from comprehension.apps import KIND
from comprehension.models import Hit, Sentence, Submission
from comprehension.predictions import UNTRAINED, predict, why_little_evidence
from comprehension.strategies import Strategies
from lms.api.pagination import Pages
from lms.api.scope import CourseView
from lms.models import Learner, ModelVersion

_NO_MODEL: dict[str, Any] = {"results": [], "next": None, "model_version": None, "note": UNTRAINED}


@extend_schema(summary="List the sentences of published texts")
class SentenceList(CourseView, generics.ListAPIView[Sentence]):
    queryset = Sentence.objects.filter(text__is_published=True).select_related("text")
    course_path = "text__course"
    serializer_class = serializers.SentenceSerializer


class Hits(CourseView):
    queryset = Hit.objects.select_related("learner", "sentence")
    course_path = "learner__course"
    serializer_class = serializers.HitSerializer


@extend_schema_view(
    get=extend_schema(summary="List the HITs"),
    post=extend_schema(summary="Start or resume a learner's play of a sentence"),
)
class HitList(Hits, generics.ListCreateAPIView[Hit]):
    pass


@extend_schema(summary="Get a HIT as the learner should now see it")
class HitDetail(Hits, generics.RetrieveAPIView[Hit]):
    pass


@extend_schema_view(
    get=extend_schema(summary="List the submissions"),
    post=extend_schema(summary="Submit one round of guesses, and get feedback and clues"),
)
class SubmissionList(CourseView, generics.ListCreateAPIView[Submission]):
    queryset = Submission.objects.select_related("hit__learner").prefetch_related("guesses")
    course_path = "hit__learner__course"
    serializer_class = serializers.SubmissionSerializer


class PredictionPages(Pages):
    page_size = 10
    max_page_size = 50


class Predictions(CourseView):
    queryset = Learner.objects.all()
    lookup_field = "external_id"
    serializer_class = serializers.PredictionPageSerializer

    @extend_schema(
        summary="Predict a learner's guesses, sentence by sentence",
        parameters=[serializers.PredictionQuerySerializer],
    )
    def get(self, request: Request, **path: Any) -> Response:
        learner, sentences = self.get_object(), Sentence.objects.playable_in(self.course)
        query = serializers.PredictionQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        pages = PredictionPages()
        if "sentence" in query.validated_data:
            page = [generics.get_object_or_404(sentences, pk=query.validated_data["sentence"])]
            next_page = None
        else:
            page, next_page = (
                pages.paginate_queryset(sentences, request) or [],
                pages.get_next_link(),
            )

        version = ModelVersion.objects.live_for(self.course, KIND)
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


class Clusters(CourseView):
    serializer_class = serializers.ClusterPageSerializer

    @extend_schema(summary="List the groups of learners who guess alike")
    def get(self, request: Request, **path: Any) -> Response:
        version = ModelVersion.objects.live_for(self.course, KIND)
        if version is None:
            return Response(self.get_serializer(_NO_MODEL).data)
        strategies = Strategies(self.course, version)
        answer = {
            "results": strategies.groups,
            "next": None,
            "model_version": version.number,
            "note": strategies.why_no_groups,
        }
        return Response(self.get_serializer(answer).data)
