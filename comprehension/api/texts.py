from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from comprehension.api import examples
from comprehension.api.base import checked
from comprehension.api.new_texts import NewTextSerializer
from comprehension.api.serializers import target_field
from comprehension.models import Sentence, Text
from comprehension.texts import review, shelf
from comprehension.texts.registration import LINK_JOB
from lms.api.errors import Conflict, as_conflict
from lms.api.examples import sent
from lms.api.filters import Changes, StrictBooleanFilter
from lms.api.jobs import JobSerializer, accepted
from lms.api.scope import CourseView
from lms.jobs import newest_job
from lms.models import Job


class TextSerializer(serializers.ModelSerializer[Text]):
    published = serializers.BooleanField(source="is_published", read_only=True)
    target = target_field()
    sentence_count = serializers.IntegerField(read_only=True)
    awaiting_links = serializers.IntegerField(
        read_only=True, help_text="How many of its sentences a worker has yet to link."
    )
    to_check = serializers.IntegerField(
        read_only=True, help_text="How many of its sentences have a `doubt`, or no links."
    )

    class Meta:
        model = Text
        fields = [
            *("id", "title", "published", "target", "sentence_count", "awaiting_links", "to_check"),
            *("created_at", "updated_at"),
        ]


class WholeTextSerializer(TextSerializer):
    sentences = serializers.SerializerMethodField(help_text="Their IDs, in the order of reading.")

    class Meta(TextSerializer.Meta):
        fields = [*TextSerializer.Meta.fields, "sentences"]

    @extend_schema_field(serializers.ListField(child=serializers.IntegerField()))
    def get_sentences(self, text: Text) -> list[int]:
        return list(text.sentences.values_list("pk", flat=True))


class PublishingSerializer(serializers.Serializer[Any]):
    anyway = serializers.BooleanField(
        default=False, help_text="Publish it even if it has sentences `to_check`."
    )


class TextFilter(Changes):
    published = StrictBooleanFilter("is_published")


class Texts(CourseView):
    queryset = Text.objects.all()
    serializer_class: type[TextSerializer] = WholeTextSerializer

    def get_queryset(self) -> QuerySet[Text]:
        texts, sentences = super().get_queryset(), Sentence.objects.all()
        return texts.annotate(
            sentence_count=review.count_of(sentences, "text"),
            awaiting_links=review.count_of(sentences.filter(awaits_links=True), "text"),
            to_check=review.count_of(sentences.filter(shelf.UNFINISHED), "text"),
        )

    def shown(self, text: Text, status: int = 200) -> Response:
        data = WholeTextSerializer(self.get_queryset().get(pk=text.pk)).data
        headers = self.location(f"texts/{text.pk}/") if status == 201 else None
        return Response(data, status, headers=headers)

    def linking(self, text: Text) -> Response | None:
        """The job that is linking it, if one is. Its result names the text from the start."""
        if not ((job := newest_job(self.course, LINK_JOB, text.pk)) and job.is_active):
            return None
        job.result = {"text": text.pk}
        Job.objects.filter(pk=job.pk).update(result=job.result)
        return accepted(self, job)


class TextList(Texts, generics.ListAPIView[Text]):
    serializer_class = TextSerializer
    filterset_class = TextFilter

    @extend_schema(summary="List the texts", examples=[examples.TEXT])
    def get(self, request: Request, *args: Any, **path: Any) -> Response:
        return self.list(request)

    def prepare(self, request: Request) -> None:
        self.given = checked(NewTextSerializer(data=request.data, context={"view": self}))

    @extend_schema(
        summary="Add a text, unpublished",
        description="202 if its words must be linked or its translation drafted. 200 with the "
        "text that has the same foreign words, if the course has one.",
        request=NewTextSerializer,
        responses={200: WholeTextSerializer, 201: WholeTextSerializer, 202: JobSerializer},
        examples=[*examples.NEW_TEXTS, examples.WHOLE_TEXT],
    )
    @transaction.atomic
    def post(self, request: Request, **path: Any) -> Response:
        text, is_new = shelf.add(self.course, self.given.get("title", ""), self.given["sentences"])
        if is_new and "target" in self.given:
            shelf.change(text, target=self.given["target"])
        return self.linking(text) or self.shown(text, 201 if is_new else 200)


class TextDetail(Texts):
    @extend_schema(summary="Get a text", examples=[examples.WHOLE_TEXT])
    def get(self, request: Request, **path: Any) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(
        summary="Change a text's title or target",
        examples=[sent({"target": 90}), examples.WHOLE_TEXT],
    )
    def patch(self, request: Request, **path: Any) -> Response:
        text = self.get_object()
        if changes := checked(TextSerializer(data=request.data, partial=True)):
            shelf.change(text, **changes)
        return self.shown(text)

    @extend_schema(summary="Delete a text that nobody has played")
    def delete(self, request: Request, **path: Any) -> Response:
        with as_conflict("played"):
            shelf.delete(self.get_object())
        return Response(status=204)


class Publishing(Texts):
    @extend_schema(
        summary="Publish a text",
        request=PublishingSerializer,
        examples=[sent({"anyway": True}), examples.WHOLE_TEXT],
    )
    def post(self, request: Request, **path: Any) -> Response:
        text, given = self.get_object(), checked(PublishingSerializer(data=request.data))
        with as_conflict("not_linked"):
            is_published = shelf.publish(text, anyway=given["anyway"])
        if not is_published:
            raise Conflict(
                "Some of its sentences have a doubt, or no links. Correct them, or send “anyway”.",
                "unchecked",
            )
        return self.shown(text)


class Withdrawal(Texts):
    @extend_schema(summary="Withdraw a text", request=None, examples=[examples.WHOLE_TEXT])
    def post(self, request: Request, **path: Any) -> Response:
        shelf.withdraw(text := self.get_object())
        return self.shown(text)


class Linking(Texts):
    @extend_schema(
        summary="Link the sentences that have no links, as after a failed job",
        request=None,
        responses={200: WholeTextSerializer, 202: JobSerializer},
        examples=[examples.WHOLE_TEXT],
    )
    @transaction.atomic
    def post(self, request: Request, **path: Any) -> Response:
        shelf.link_the_rest(text := self.get_object())
        return self.linking(text) or self.shown(text)
