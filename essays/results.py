"""All that is known of one essay, in its scale's terms, for the pages, the API and the admin."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from essays.engine.agreement import labelled_interval
from essays.engine.coherence import Coherence, Transition
from essays.engine.gaming.flag import Flag
from essays.engine.reasons import Reason
from essays.models import Essay, Mark, Scale, Score, StoredAppraisal

# The widest interval, as a share of the scale, with which a criterion's estimate says anything.
_WIDEST_TELLING = 0.5


def share_of(scale: Scale, value: float | None) -> float | None:
    """How far up the scale the value is, from 0 to 1."""
    low, high = scale.minimum, scale.maximum
    return None if value is None else min(max((value - low) / (high - low), 0), 1)


@dataclass(frozen=True)
class Grade:
    """The teacher's mark and the model's estimate, overall or for one criterion."""

    scale: Scale
    name: str
    mark: float | None
    score: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def shares(self) -> dict[str, float]:
        """Where to draw each figure that is known."""
        values = {name: getattr(self, name) for name in ("mark", "score", "low", "high")}
        shares = {name: share_of(self.scale, value) for name, value in values.items()}
        return {name: round(share, 3) for name, share in shares.items() if share is not None}

    @property
    def is_telling(self) -> bool:
        """After a few marks, a criterion's estimate is little more than their average."""
        if self.low is None or self.high is None:
            return False
        return self.high - self.low <= _WIDEST_TELLING * (self.scale.maximum - self.scale.minimum)

    @property
    def mark_label(self) -> str | None:
        return self.scale.label_for(self.mark)

    @property
    def score_label(self) -> str | None:
        return self.scale.label_for(self.score)

    @property
    def low_label(self) -> str | None:
        return self.scale.label_for(self._ends[0]) if self._ends else None

    @property
    def high_label(self) -> str | None:
        return self.scale.label_for(self._ends[1]) if self._ends else None

    @property
    def mark_text(self) -> str:
        return "" if self.mark is None else self.scale.show_mark(self.mark)

    @property
    def score_text(self) -> str:
        return "" if self.score is None else self.scale.show_score(self.score)

    @property
    def interval_text(self) -> str:
        return " to ".join(dict.fromkeys(map(self.scale.show_score, self._ends)))

    @cached_property
    def _ends(self) -> tuple[float, ...]:
        if self.score is None or self.low is None or self.high is None:
            return ()
        if self.scale.labels:
            return labelled_interval(self.score, self.low, self.high)
        return self.low, self.high


class Passage(NamedTuple):
    text: str
    weakness: int | None = None  # 1 for the sentence that is least connected to its neighbours.


class Result:
    """The essay should come from `with_results`, with its assignment and scale at hand."""

    def __init__(self, essay: Essay) -> None:
        self.essay, self.scale = essay, essay.assignment.scale
        self._mark: Mark | None = getattr(essay, "mark", None)
        self._score: Score | None = getattr(essay, "score", None)
        self._appraisal: StoredAppraisal | None = getattr(essay, "appraisal", None)

    @cached_property
    def overall(self) -> Grade:
        estimate = (self._score.value, self._score.low, self._score.high) if self._score else ()
        return Grade(self.scale, "Overall", self._mark.value if self._mark else None, *estimate)

    @property
    def criteria(self) -> list[Grade]:
        marks = self._mark.criteria if self._mark else {}
        estimates = self._score.criteria if self._score else {}
        return [
            Grade(self.scale, name, marks.get(name), *estimates.get(name, ()))
            for name in self.scale.criteria
        ]

    @property
    def scores_criteria(self) -> bool:
        return any(grade.is_telling for grade in self.criteria)

    @property
    def mark_is_mean(self) -> bool:
        return bool(self._mark and self._mark.is_mean)

    @property
    def comment(self) -> str:
        return self.essay.comment.text if hasattr(self.essay, "comment") else ""

    @property
    def model_version(self) -> int | None:
        return self._score.version.number if self._score else None

    @property
    def pending(self) -> bool:
        return not self._appraisal and not self.essay.assignment.marked_by_hand

    @property
    def flags(self) -> list[Flag]:
        return list(map(Flag, self._appraisal.flags)) if self._appraisal else []

    @property
    def standing(self) -> float | None:
        return self._appraisal.standing if self._appraisal else None

    @property
    def reasons(self) -> list[Reason]:
        return list(map(Reason._make, self._appraisal.reasons)) if self._appraisal else []

    @property
    def coherence(self) -> Coherence | None:
        if not self._appraisal or self._appraisal.coherence is None:
            return None
        weakest = tuple(map(Transition._make, self._appraisal.weakest_transitions))
        return Coherence(self._appraisal.coherence, weakest)

    @property
    def priority(self) -> int | None:
        """A mark counts at once, although the workers have yet to appraise the class again."""
        return self._appraisal.priority if self._appraisal and not self._mark else None

    @property
    def passages(self) -> list[Passage]:
        """The whole text, cut at the weakest transitions."""
        text, passages, done = self.essay.text, [], 0
        weakest = self.coherence.weakest if self.coherence else ()
        for weakness, (start, end) in sorted(enumerate(weakest, 1), key=lambda pair: pair[1]):
            start = max(start, done)
            passages += [Passage(text[done:start]), Passage(text[start:end], weakness)]
            done = max(start, end)
        return [passage for passage in (*passages, Passage(text[done:])) if passage.text]
