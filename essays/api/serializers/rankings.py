from typing import Any

from rest_framework import serializers

from essays.api import examples
from essays.api.serializers.results import SummarySerializer
from essays.ranking import GROUNDS


class RankedSerializer(SummarySerializer):
    essay = serializers.IntegerField()
    learner = serializers.CharField()
    rank = serializers.IntegerField(
        allow_null=True, help_text="1 is best. Null while there is nothing to rank it by."
    )
    ranked_by = serializers.ChoiceField(GROUNDS, allow_null=True)


@examples.answered(examples.RANKING)
class RankingSerializer(serializers.Serializer[Any]):
    results = RankedSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Null unless `limit` left some out.")
    mark_next = serializers.IntegerField(
        allow_null=True, help_text="The essay to mark next. Null once all are marked."
    )
    note = serializers.CharField(help_text="Why the assignment is marked by hand, if it is.")
    warnings = serializers.ListField(
        child=serializers.CharField(),
        help_text="Where the live model falls short, or that it cannot be used.",
    )
