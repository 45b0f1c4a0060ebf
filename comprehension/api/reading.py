"""Adaptive text: a page mixed for one learner, the words that they ask for, and its end."""

from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.base import LearnerView, checked, query_of
from comprehension.api.serializers import target_field
from comprehension.models import Sentence, Text
from comprehension.models.reading import Reading
from comprehension.reading import pages
from comprehension.reading.display import laid_out, meaning_of
from lms.api.errors import Conflict
from lms.api.scope import CourseRowField, CourseView, learner_field
from lms.models import Learner


class SpanSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    follows_space = serializers.BooleanField()
    word = serializers.CharField(help_text="Names a foreign phrase. Empty for anything else.")
    meaning = serializers.CharField(help_text="A foreign phrase's English. Show it when asked.")


class MixedPageSerializer(serializers.Serializer[Any]):
    reading = serializers.IntegerField(
        source="reading.pk", allow_null=True, help_text="Null unless the learner has the page open."
    )
    text = serializers.IntegerField(source="reading.text_id")
    page = serializers.IntegerField(source="reading.page")
    pages = serializers.IntegerField()
    target = target_field()
    model_version = serializers.IntegerField(source="reading.model_version", allow_null=True)
    words = serializers.IntegerField(source="reading.words", help_text="That can be either way.")
    foreign_words = serializers.IntegerField(source="reading.foreign_words")
    expected_misses = serializers.FloatField(source="reading.expected_misses")
    asked = serializers.ListField(
        child=serializers.CharField(), help_text="Each `word` that they have asked for."
    )
    paragraphs = serializers.ListField(child=SpanSerializer(many=True))


class PageChoiceSerializer(serializers.Serializer[Any]):
    page = serializers.IntegerField(
        min_value=1, required=False, help_text="From 1. Left out: where the learner left off."
    )
    target = target_field(required=False)


class NewReadingSerializer(PageChoiceSerializer):
    learner = learner_field()
    text = CourseRowField(slug_field="id", queryset=Text.objects.all())


class AskedWordSerializer(serializers.Serializer[Any]):
    word = serializers.RegexField(r"^[0-9]{1,4}-[0-9]{1,4}$", help_text="A span's `word`.")
    meaning = serializers.CharField(read_only=True)


class FinishedPageSerializer(serializers.Serializer[Any]):
    finished_at = serializers.DateTimeField()
    next_page = serializers.IntegerField(allow_null=True, help_text="Null after the last.")


class _Page:
    """The page of a text that a request names."""

    def __init__(self, learner: Learner, text: Text, given: dict[str, Any]) -> None:
        all_pages = pages.pages_of(text)
        self.count, self.target = len(all_pages), given.get("target")
        self.number = given.get("page") or pages.bookmark(learner, text, self.count)
        if self.number > self.count:
            raise serializers.ValidationError({"page": f"The text has {self.count} in all."})
        self.sentences: list[Sentence] = list(
            text.sentences.filter(pk__in=all_pages[self.number - 1])
        )

    def shown(self, reading: Reading) -> dict[str, Any]:
        plan = [kept for *_, kept in reading.plan]
        paragraphs = laid_out(self.sentences, plan, is_told=lambda _: True)
        clicks = reading.clicks.values_list("place", "token") if reading.pk else []
        clicked = {f"{place}-{token}" for place, token in clicks}
        words = dict.fromkeys(span.word for spans in paragraphs for span in spans)
        answer = {
            "reading": reading,
            "pages": self.count,
            "target": reading.target or reading.text.target,
            "asked": [word for word in words if word in clicked],
            "paragraphs": paragraphs,
        }
        return MixedPageSerializer(answer).data


class MixedPage(LearnerView):
    serializer_class = MixedPageSerializer

    @extend_schema(
        summary="Get a page of a text, mixed for a learner",
        description="As they have it open, or else as it would be mixed now. Nothing is recorded.",
        parameters=[PageChoiceSerializer],
        examples=[examples.MIXED_PAGE],
    )
    def get(self, request: Request, text_id: int, **path: Any) -> Response:
        learner, text = self.get_object(), get_object_or_404(self.course.texts, pk=text_id)
        page = _Page(learner, text, query_of(request, PageChoiceSerializer))
        return Response(
            page.shown(pages.look_at(learner, text, page.number, page.sentences, page.target))
        )


class ReadingList(CourseView):
    serializer_class = NewReadingSerializer

    def prepare(self, request: Request) -> None:
        """The model mixes the page. A second run would find it open."""
        given = checked(self.get_serializer(data=request.data))
        learner, text = given["learner"], given["text"]
        if not text.is_published:
            raise serializers.ValidationError({"text": "This text is not published."})
        self.page = page = _Page(learner, text, given)
        self.reading = pages.open_page(learner, text, page.number, page.sentences, page.target)

    @extend_schema(
        summary="Open a page for a learner, or return to it",
        description="It stays as it is until it is finished or edited, or given another target.",
        responses={201: MixedPageSerializer},
        examples=[examples.NEW_READING, examples.MIXED_PAGE],
    )
    def post(self, request: Request, **path: Any) -> Response:
        return Response(self.page.shown(self.reading), 201)


class _OneReading(CourseView):
    queryset = Reading.objects.select_related("text")
    course_path = "learner__course"

    def get_object(self) -> Reading:
        reading = super().get_object()
        if not reading.text.is_published:
            raise Conflict("This text has been withdrawn.", "withdrawn")
        return reading


class AskedWords(_OneReading):
    serializer_class = AskedWordSerializer

    @extend_schema(summary="Record that the learner asked for a word", examples=examples.ASKED_WORD)
    def post(self, request: Request, **path: Any) -> Response:
        reading, word = self.get_object(), checked(self.get_serializer(data=request.data))["word"]
        try:
            revealed = pages.reveal(reading, *map(int, word.split("-")))
        except ValidationError as refusal:
            raise serializers.ValidationError({"word": refusal.messages}) from refusal
        return Response({"word": word, "meaning": meaning_of(*revealed)})


class Finishing(_OneReading):
    serializer_class = FinishedPageSerializer

    @extend_schema(
        summary="Record that the learner finished the page",
        request=None,
        examples=[examples.FINISHED_PAGE],
    )
    def post(self, request: Request, **path: Any) -> Response:
        pages.finish(reading := self.get_object())
        reading.refresh_from_db(fields=["finished_at"])
        has_more = reading.page < len(pages.pages_of(reading.text))
        answer = {
            "finished_at": reading.finished_at,
            "next_page": reading.page + 1 if has_more else None,
        }
        return Response(self.get_serializer(answer).data)
