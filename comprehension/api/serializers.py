"""What several resources have in common."""

from typing import Any, get_args

from django.core.exceptions import ValidationError
from rest_framework import serializers

from comprehension.engine.bitext import MAX_TOKENS, BadSentence, Bitext
from comprehension.engine.game import MAX_GUESS_LENGTH
from comprehension.engine.macaronic import ClueKind, PieceKind
from comprehension.models import MAX_SENTENCE_LENGTH
from comprehension.texts.correcting import fitting

PIECE_KINDS = list(get_args(PieceKind))
CLUE_KINDS = list(get_args(ClueKind))


def side_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=MAX_SENTENCE_LENGTH, **options)


def links_field(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(
        max_length=4 * MAX_SENTENCE_LENGTH,
        required=False,
        allow_blank=True,
        help_text="Pairs such as `2-3`: foreign token 2 means English token 3. Tokens are "
        f"separated by spaces, and counted from 0. {help_text}".strip(),
    )


def token_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=MAX_TOKENS, help_text="The foreign token that it stands for, from 0."
    )


def target_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=50,
        max_value=99,
        help_text="The percentage of the words that a learner should understand as they read.",
        **options,
    )


def check_fit(field: str, tokens: list[str]) -> None:
    try:
        fitting(tokens)
    except ValidationError as refusal:
        raise serializers.ValidationError({field: refusal.messages}) from refusal


def check_wording(given: dict[str, Any]) -> None:
    """For a sentence whose tokens are taken as they are spaced."""
    for side in ("foreign", "english"):
        check_fit(side, given.get(side, "").split())
    try:
        Bitext(given["foreign"], given.get("english", ""), given.get("links", ""))
    except BadSentence as problem:
        raise serializers.ValidationError({"links": str(problem)}) from problem


class PieceSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(PIECE_KINDS, help_text="Only a `box` takes a guess.")
    text = side_field()
    token = token_field()
    answer = serializers.CharField(
        max_length=MAX_GUESS_LENGTH,
        allow_blank=True,
        required=False,
        help_text="The learner's right guess, if `solved`.",
    )

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return instance._asdict()  # A page has thousands, and going field by field is slow.


class ClueSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(CLUE_KINDS)
    foreign = side_field()
    english = side_field(allow_blank=True, required=False, help_text="Empty for a reordering.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return instance._asdict()


class WeightSerializer(serializers.Serializer[Any]):
    feature = serializers.CharField()
    shared = serializers.FloatField(help_text="The global weight.")
    own = serializers.FloatField(help_text="The user-specific weight, which is added to it.")


class ModelPageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    model_version = serializers.IntegerField(allow_null=True)
