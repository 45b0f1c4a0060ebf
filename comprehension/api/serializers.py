from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from comprehension import play
from comprehension.engine.bitext import MAX_TOKENS
from comprehension.engine.game import MAX_GUESS_LENGTH, boxes_required
from comprehension.engine.macaronic import ClueKind, PieceKind
from comprehension.models import Guess, Hit, Sentence, Submission
from lms.api.scope import CourseRowField, learner_field

PIECE_KINDS = list(get_args(PieceKind))
CLUE_KINDS = list(get_args(ClueKind))


class SentenceSerializer(serializers.ModelSerializer[Sentence]):
    text = serializers.CharField(source="text.title")
    playable = serializers.BooleanField(source="is_playable")

    class Meta:
        model = Sentence
        fields = ["id", "text", "foreign", "english", "links", "playable"]


class PieceSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(PIECE_KINDS, help_text="Only a `box` takes a guess.")
    text = serializers.CharField()
    token = serializers.IntegerField(help_text="The foreign token that it stands for, from 0.")
    answer = serializers.CharField(help_text="The learner's right guess, if `solved`.")


class HitSerializer(serializers.ModelSerializer[Hit]):
    learner = learner_field()
    sentence = CourseRowField(
        "text__course",
        slug_field="id",
        queryset=Sentence.objects.all(),
        required=False,
        help_text="Leave it out to resume the open HIT or take the next sentence.",
    )
    next_round = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="Null once the HIT is finished."
    )
    shown = PieceSerializer(source="macaronic.pieces", many=True, read_only=True)
    guesses_required = serializers.SerializerMethodField()

    class Meta:
        model = Hit
        fields = [
            *("id", "learner", "sentence", "next_round", "shown", "guesses_required", "points"),
            *("started_at", "finished_at"),
        ]
        read_only_fields = ["points", "finished_at"]
        validators: list[Any] = []

    def get_guesses_required(self, hit: Hit) -> int:
        return boxes_required(hit.macaronic())

    def create(self, validated_data: dict[str, Any]) -> Hit:
        return play.start_hit(validated_data["learner"], validated_data.get("sentence"))


class GuessSerializer(serializers.ModelSerializer[Guess]):
    token = serializers.IntegerField(min_value=0, max_value=MAX_TOKENS)
    text = serializers.CharField(source="typed", allow_blank=True, max_length=MAX_GUESS_LENGTH)

    class Meta:
        model = Guess
        fields = ["token", "text", "foreign", "normal", "feedback", "points"]
        read_only_fields = fields[2:]


class ClueSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(CLUE_KINDS)
    foreign = serializers.CharField()
    english = serializers.CharField(help_text="Empty for a reordering.")


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    hit = CourseRowField("learner__course", slug_field="id", queryset=Hit.objects.all())
    learner = serializers.CharField(source="hit.learner.external_id", read_only=True)
    round = serializers.IntegerField(help_text="The HIT's `next_round`, so a retry counts once.")
    shown = PieceSerializer(source="pieces", many=True, read_only=True)
    guesses = GuessSerializer(many=True)
    clues = ClueSerializer(many=True, read_only=True)

    class Meta:
        model = Submission
        fields = [
            *("id", "hit", "learner", "round", "shown", "guesses", "clues", "points"),
            "created_at",
        ]
        read_only_fields = ["points"]
        validators: list[Any] = []

    def create(self, validated_data: dict[str, Any]) -> Submission:
        typed = {guess["token"]: guess["typed"] for guess in validated_data["guesses"]}
        if len(typed) < len(validated_data["guesses"]):
            raise serializers.ValidationError({"guesses": ["Give one guess for each token."]})
        return play.submit(validated_data["hit"], validated_data["round"], typed)


class LikelyGuessSerializer(serializers.Serializer[Any]):
    word = serializers.CharField()
    p = serializers.FloatField(help_text="Its chance, given that the learner guesses.")


class WordPredictionSerializer(serializers.Serializer[Any]):
    token = serializers.IntegerField()
    foreign = serializers.CharField()
    reference = serializers.CharField()
    p_correct = serializers.FloatField(help_text="The chance that the learner guesses right.")
    p_blank = serializers.FloatField(help_text="The chance that they leave the box blank.")
    guesses = LikelyGuessSerializer(many=True)


class PredictionSerializer(serializers.Serializer[Any]):
    sentence = serializers.IntegerField(source="sentence.pk")
    foreign = serializers.CharField(source="sentence.foreign")
    english = serializers.CharField(source="sentence.english")
    model_version = serializers.IntegerField(allow_null=True)
    context_pending = serializers.BooleanField(
        help_text="True if it was made without the language model, whose reading is now queued."
    )
    words = WordPredictionSerializer(many=True)


class PredictionQuerySerializer(serializers.Serializer[Any]):
    sentence = serializers.IntegerField(required=False, help_text="Predict for this one only.")
    limit = serializers.IntegerField(required=False, min_value=1, help_text="10, at most 50.")
    cursor = serializers.CharField(required=False)


class WeightSerializer(serializers.Serializer[Any]):
    feature = serializers.CharField()
    shared = serializers.FloatField(help_text="The global weight.")
    own = serializers.FloatField(help_text="The user-specific weight, which is added to it.")


class ClusterSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    learners = serializers.SerializerMethodField()
    points_per_hit = serializers.FloatField()
    weights = WeightSerializer(many=True, help_text="The members' mean.")

    @extend_schema_field(serializers.ListField(child=serializers.CharField()))
    def get_learners(self, group: Any) -> list[str]:
        return [learner.external_id for learner in group.learners]


class ModelPageSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    model_version = serializers.IntegerField(allow_null=True)


class ClusterPageSerializer(ModelPageSerializer):
    note = serializers.CharField(help_text="Why there are no results, if there are none.")
    results = ClusterSerializer(many=True)


class PredictionPageSerializer(ModelPageSerializer):
    little_evidence = serializers.BooleanField(help_text="True if the chances are rough.")
    note = serializers.CharField(help_text="Why there is little evidence, if so.")
    results = PredictionSerializer(many=True)
    cluster = serializers.CharField(allow_null=True, help_text="The id of the learner's cluster.")
    weights = WeightSerializer(many=True)
