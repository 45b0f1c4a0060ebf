"""What play and reading store about a learner, and which models learned from it."""

from typing import Any

from django.db.models import Min, QuerySet

from comprehension.apps import KIND
from comprehension.examples import learner_key
from comprehension.models import FirstGuess, Guess, Hit, Report, Submission
from comprehension.models.exchange import PendingHit
from comprehension.models.insights import DayTally, WordTally
from comprehension.models.reading import Click, Forecast, Reading
from comprehension.strategies import Strategies
from lms.models import Course, Learner, ModelVersion, Predictor
from lms.personal_data.erasure import Lesson
from lms.personal_data.tables import Row, Table, sections

_SENTENCE = {"text": "sentence__text__title", "sentence": "sentence__foreign"}
_GUESSES = Table(Guess, "submission", omit=["id"])
TABLES = {
    "hits": Table(
        Hit,
        names=_SENTENCE,
        parts={"submissions": Table(Submission, "hit", parts={"guesses": _GUESSES})},
    ),
    "reports": Table(Report, names=_SENTENCE),
    "readings": Table(
        Reading, names={"text": "text__title"}, parts={"clicks": Table(Click, "reading")}
    ),
    "forecasts": Table(Forecast, names={"text": "text__title"}, omit=["id", "basis"]),
    "hits_to_import": Table(PendingHit, omit=["id"]),
}
DERIVED = [FirstGuess, DayTally, WordTally]  # Counts and indexes of their guesses.


def export(learner: Learner) -> dict[str, list[Row]]:
    versions = Predictor.objects.of(learner.course, KIND).versions.order_by("number")
    own = versions.filter(findings__personal__has_key=learner_key(learner.pk))
    weights = [_weights(learner, version) for version in own.iterator(chunk_size=10)]
    return sections(TABLES, learner) | {"weights": weights}


def before_erasing(course: Course, learners: QuerySet[Learner]) -> list[Lesson]:
    keys = set(map(learner_key, learners.values_list("pk", flat=True)))
    played = Submission.objects.filter(hit__learner__in=learners.filter(is_trial=False))
    first_hit = played.aggregate(first=Min("hit"))["first"]

    def is_in(findings: dict[str, Any]) -> bool:
        # Play from before a merge was learned under the key of a row that is gone.
        was_read = first_hit is not None and first_hit <= findings["last_hit"]
        return was_read or not keys.isdisjoint(findings["personal"])

    return [Lesson(Predictor.objects.of(course, KIND), is_in)]


def _weights(learner: Learner, version: ModelVersion) -> Row:
    strategies = Strategies(learner.course, version)
    group = strategies.group_of(learner)
    return {
        "model_version": version.number,
        "strategy": group.name if group else None,
        "own": {weight.feature: weight.own for weight in strategies.weights_of(learner)},
    }
