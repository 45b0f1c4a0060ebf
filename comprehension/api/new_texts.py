"""The two forms in which a text is sent: pairs of sentences, or running text."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from comprehension.api.serializers import check_wording, links_field, side_field, target_field
from comprehension.texts import sources
from lms.tables import Row
from lms.tables.rows import tidy


class PairSerializer(serializers.Serializer[Any]):
    foreign = side_field()
    english = side_field(required=False, allow_blank=True, help_text="Left out, it is drafted.")
    links = links_field("Left out, they are found for you, and the tokens are spaced.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("links"):
            check_wording(attrs)
        return attrs


def _running_text(help_text: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(
        max_length=sources.MOST_CHARACTERS, required=False, help_text=help_text, **options
    )


class NewTextSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="Left out: its first words."
    )
    target = target_field(required=False)
    sentences = serializers.ListField(
        child=PairSerializer(),
        min_length=1,
        max_length=sources.MOST_SENTENCES,
        required=False,
        help_text="Give either these or `foreign`.",
    )
    foreign = _running_text("Running text, which is split into sentences.")
    english = _running_text("Its translation. Left out, it is drafted.", allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Either way, `sentences` becomes the unsaved sentences."""
        given = attrs.keys() & {"sentences", "foreign", "english"}
        if given not in ({"sentences"}, {"foreign"}, {"foreign", "english"}):
            raise serializers.ValidationError(
                {"sentences": "Give either “sentences”, or “foreign” with any “english”."}
            )
        language, field = self.context["view"].course.language, max(given)
        try:
            if field == "foreign":
                made = sources.from_texts(attrs["foreign"], attrs.get("english", ""), language)
            else:
                rows = [_Pair("", n, _tidied(pair)) for n, pair in enumerate(attrs["sentences"])]
                made = sources.from_rows(rows, language)[""]
        except ValidationError as refusal:
            raise serializers.ValidationError({field: refusal.messages}) from refusal
        return attrs | {"sentences": made}


class _Pair(Row):
    def error(self, problem: str) -> Any:
        return serializers.ValidationError({f"sentences.{self.line}": problem})


def _tidied(pair: dict[str, str]) -> dict[str, str]:
    return {column: tidy(cell) for column, cell in pair.items()}
