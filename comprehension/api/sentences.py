from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.base import checked
from comprehension.api.serializers import check_wording, links_field, side_field
from comprehension.models import Sentence
from comprehension.models.texts import Doubt, Wording
from comprehension.texts import correcting
from lms.api.errors import Conflict, as_conflict
from lms.api.filters import Changes, IdFilter, StrictBooleanFilter
from lms.api.scope import CourseView


class SentenceSerializer(serializers.ModelSerializer[Sentence]):
    text = serializers.CharField(source="text.title", help_text="Its text's title.")
    text_id = serializers.IntegerField()
    published = serializers.BooleanField(source="text.is_published")
    playable = serializers.BooleanField(source="is_playable")
    doubt = serializers.CharField(
        help_text=f"Why a teacher should look at it, if so: {', '.join(Doubt.values)}."
    )

    class Meta:
        model = Sentence
        fields = [
            *("id", "text", "text_id", "published", "foreign", "english", "links", "playable"),
            *("starts_paragraph", "awaits_links", "doubt", "edition", "updated_at"),
        ]
        read_only_fields = ["foreign", "english", "links", "starts_paragraph"]


class CorrectionSerializer(serializers.Serializer[Any]):
    foreign = side_field(required=False, help_text="It is fixed once the sentence has been played.")
    english = side_field(required=False, allow_blank=True)
    links = links_field("They count the words that you send. Left out, they follow the words.")
    starts_paragraph = serializers.BooleanField(required=False)
    relink = serializers.BooleanField(required=False, help_text="Have all its links found afresh.")
    edition = serializers.IntegerField(
        required=False, min_value=0, help_text="The one that you saw. If there is a newer: 409."
    )


class SentenceFilter(Changes):
    text = IdFilter(help_text="A text's ID.")
    playable = StrictBooleanFilter("is_playable")
    published = django_filters.ChoiceFilter(
        choices=[(each, each) for each in ("true", "false", "any")],
        method="by_state",
        help_text="By default `true`, or with `text`, `any`.",
    )

    def by_state(self, sentences: QuerySet[Sentence], _: str, state: str) -> QuerySet[Sentence]:
        return sentences if state == "any" else sentences.filter(text__is_published=state == "true")

    def filter_queryset(self, queryset: QuerySet[Sentence]) -> QuerySet[Sentence]:
        if not (self.form.cleaned_data["published"] or self.form.cleaned_data["text"]):
            queryset = queryset.filter(text__is_published=True)
        return super().filter_queryset(queryset)


class Sentences(CourseView):
    queryset = Sentence.objects.select_related("text")
    course_path = "text__course"
    serializer_class = SentenceSerializer


@extend_schema(
    summary="List the sentences, by default of published texts", examples=[examples.SENTENCE]
)
class SentenceList(Sentences, generics.ListAPIView[Sentence]):
    filterset_class = SentenceFilter


class SentenceDetail(Sentences):
    @extend_schema(summary="Get a sentence", examples=[examples.SENTENCE])
    def get(self, request: Request, **path: Any) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(
        summary="Correct a sentence",
        description="It clears the doubt. A worker links new words, and marks past guesses again.",
        request=CorrectionSerializer,
        examples=[examples.CORRECTION, examples.SENTENCE],
    )
    def patch(self, request: Request, **path: Any) -> Response:
        sentence, given = self.get_object(), checked(CorrectionSerializer(data=request.data))
        if given.get("edition", sentence.edition) != sentence.edition:
            raise Conflict(f"The sentence is now in edition {sentence.edition}.", "stale_edition")
        typed = sentence.wording._replace(**{f: given[f] for f in Wording._fields if f in given})
        starts, relink = given.get("starts_paragraph"), given.get("relink", False)
        if "links" not in given:
            correcting.correct(
                sentence, sentence.edition, typed, starts_paragraph=starts, relink=relink
            )
        elif relink:
            raise serializers.ValidationError({"relink": "Give this or “links”, but not both."})
        else:
            check_wording(typed._asdict())
            correcting.restate(sentence, typed, starts_paragraph=starts)
        return self.get(request)

    @extend_schema(summary="Delete a sentence that nobody has played")
    def delete(self, request: Request, **path: Any) -> Response:
        with as_conflict("played"):
            correcting.delete(self.get_object())
        return Response(status=204)
