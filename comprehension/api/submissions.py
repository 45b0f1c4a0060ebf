from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension import play
from comprehension.api import examples
from comprehension.api.base import checked
from comprehension.api.serializers import ClueSerializer, PieceSerializer, token_field
from comprehension.engine.game import MAX_GUESS_LENGTH
from comprehension.engine.rubric import judge
from comprehension.models import Guess, Hit, Submission
from lms.api.filters import Changes, IdFilter
from lms.api.scope import CourseRowField, CourseView


class GuessSerializer(serializers.ModelSerializer[Guess]):
    token = token_field()
    text = serializers.CharField(source="typed", allow_blank=True, max_length=MAX_GUESS_LENGTH)

    class Meta:
        model = Guess
        fields = ["token", "text", "foreign", "normal", "feedback", "points"]
        read_only_fields = fields[2:]


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    hit = CourseRowField("learner__course", slug_field="id", queryset=Hit.objects.all())
    learner = serializers.CharField(source="hit.learner.external_id", read_only=True)
    sentence = serializers.IntegerField(source="hit.sentence_id", read_only=True)
    round = serializers.IntegerField(help_text="The HIT's `next_round`, so a retry counts once.")
    shown = PieceSerializer(source="pieces", many=True, read_only=True)
    guesses = GuessSerializer(many=True)
    clues = ClueSerializer(many=True, read_only=True)

    class Meta:
        model = Submission
        fields = [
            *("id", "hit", "learner", "sentence", "round", "shown", "guesses", "clues", "points"),
            *("created_at", "updated_at"),
        ]
        read_only_fields = ["points"]
        validators: list[Any] = []


class SubmissionFilter(Changes):
    learner = django_filters.CharFilter("hit__learner__external_id", help_text="Your ID for them.")
    hit = IdFilter()
    sentence = IdFilter("hit__sentence")
    text = IdFilter("hit__sentence__text", help_text="A text's ID.")


class Submissions(CourseView):
    queryset = Submission.objects.select_related("hit__learner").prefetch_related("guesses")
    course_path = "hit__learner__course"
    serializer_class = SubmissionSerializer


class SubmissionList(Submissions, generics.ListAPIView[Submission]):
    filterset_class = SubmissionFilter

    @extend_schema(summary="List the submissions", examples=[examples.SUBMISSION])
    def get(self, request: Request, *args: Any, **path: Any) -> Response:
        return self.list(request)

    def prepare(self, request: Request) -> None:
        self.given = checked(self.get_serializer(data=request.data))
        self.typed = {guess["token"]: guess["typed"] for guess in self.given["guesses"]}
        if len(self.typed) < len(self.given["guesses"]):
            raise serializers.ValidationError({"guesses": ["Give one guess for each token."]})
        # What each guess means is remembered, so that marking it holds no other writer up.
        bitext = self.given["hit"].sentence.bitext
        judge(bitext, {box: self.typed[box] for box in bitext.boxes if box in self.typed})

    @extend_schema(
        summary="Submit one round of guesses, and get feedback and clues",
        responses={201: SubmissionSerializer},
        examples=[examples.NEW_SUBMISSION, examples.SUBMISSION],
    )
    def post(self, request: Request, **path: Any) -> Response:
        submission = play.submit(self.given["hit"], self.given["round"], self.typed)
        headers = self.location(f"submissions/{submission.pk}/")
        return Response(self.get_serializer(submission).data, 201, headers=headers)


@extend_schema(summary="Get a submission", examples=[examples.SUBMISSION])
class SubmissionDetail(Submissions, generics.RetrieveAPIView[Submission]):
    pass
