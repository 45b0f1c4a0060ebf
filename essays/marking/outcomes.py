"""What each learner has been told of their essay, and what they would be told now."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import F

from essays.engine.agreement import to_steps
from essays.marking.stages import CURRENT_COMMENT, STAGE, Stage
from essays.models import Scale
from essays.models.essays import EssayQuerySet
from essays.results import Grade
from lms.models.courses import shown_name
from lms.training import fingerprint

_NAMING = ("learner__name", "learner__external_id", "learner__told_apart_by")


class Verdict(NamedTuple):
    """The fields of a `Release`."""

    value: float
    criteria: Mapping[str, float]
    comment: str
    model_version: int | None  # None for the teacher's own mark.


@dataclass(frozen=True)
class Outcome:
    """Made from plain values, since a page weighs a thousand of them to show fifty."""

    scale: Scale
    row: Mapping[str, Any]

    @property
    def writer(self) -> str:
        return shown_name(*(self.row[field] for field in _NAMING))

    @cached_property
    def released(self) -> Verdict | None:
        fields = [self.row[f"release__{name}"] for name in Verdict._fields]
        return None if fields[0] is None else Verdict(*fields)

    @cached_property
    def given(self) -> Verdict | None:
        """The teacher's mark, or the score that they accepted, with today's comment."""
        row = self.row
        if row["mark__value"] is not None:
            return Verdict(row["mark__value"], row["mark__criteria"], row["remarks"], None)
        if self.released and self.released.model_version is not None:
            return self.released._replace(comment=row["remarks"])
        return None

    @cached_property
    def estimate(self) -> Verdict | None:
        """The score, on the scale's steps, if the teacher could accept it."""
        row = self.row
        if self.given or row["flags"] or row["score__value"] is None:
            return None
        criteria = {
            name: figures[0]
            for name, figures in row["score__criteria"].items()
            if Grade(self.scale, name, None, *figures).is_telling
        }
        value, *parts = self._on_steps([row["score__value"], *criteria.values()])
        rounded = dict(zip(criteria, parts, strict=True))
        return Verdict(value, rounded, row["remarks"], row["score__version__number"])

    @property
    def offer(self) -> Verdict | None:
        return self.given or self.estimate

    @property
    def is_due(self) -> bool:
        """Would releasing it tell the learner anything new?"""
        return bool(self.offer) and self.row["stage"] != Stage.RELEASED

    @cached_property
    def token(self) -> str:
        """Names the offer. It differs once the text, its writer, the mark or the score does."""
        row, offer = self.row, self.offer
        shown = offer and offer._replace(criteria=dict(sorted(offer.criteria.items())))
        return f"{row['pk']}-{fingerprint([[row['version'], row['learner'], shown]])[:12]}"

    @property
    def interval_text(self) -> str:
        estimate = (self.row[f"score__{name}"] for name in ("value", "low", "high"))
        return Grade(self.scale, "", None, *estimate).interval_text

    def _on_steps(self, scores: list[float]) -> list[float]:
        low, high, step = self.scale.minimum, self.scale.maximum, self.scale.step
        steps = to_steps(scores, low, step).tolist()
        return [float(min(max(round(low + count * step, 9), low), high)) for count in steps]


def outcomes(essays: EssayQuerySet, scale: Scale) -> list[Outcome]:
    rows = essays.order_by("learner__name", "learner__external_id").values(
        *("pk", "version", "is_late", "updated_at", "learner", *_NAMING),
        *("mark__value", "mark__criteria", "comment__essay_version"),
        *(f"score__{name}" for name in ("value", "low", "high", "criteria", "version__number")),
        *(f"release__{name}" for name in Verdict._fields),
        flags=F("appraisal__flags"),
        remarks=CURRENT_COMMENT,
        stage=STAGE,
    )
    return [Outcome(scale, row) for row in rows]
