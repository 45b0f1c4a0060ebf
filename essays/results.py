"""All that is known of one essay, in its scale's terms, for the pages, the API and the admin."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from essays.engine.agreement import labelled_interval
from essays.engine.coherence import Coherence, Transition
from essays.engine.gaming.flag import Flag
from essays.engine.labels import nearest_labels
from essays.engine.reasons import Reason
from essays.models import Assignment, Essay, Scale, StoredAppraisal

# The widest interval, as a share of the scale, with which a criterion's estimate says anything.
_WIDEST_TELLING = 0.5


def share_of(scale: Scale, value: float | None) -> float | None:
    """How far up the scale the value is, from 0 to 1."""
    low, high = scale.minimum, scale.maximum
    return None if value is None else min(max((value - low) / (high - low), 0), 1)


class Grade(NamedTuple):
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
    def labels(self) -> Sequence[str | None]:
        """Those nearest the mark and the score, then the first and the last in the interval."""
        if not (labels := self.scale.labels):
            return None, None, None, None
        first, last = self._ends or (None, None)
        return nearest_labels(labels, (self.mark, self.score, first, last))

    @property
    def mark_text(self) -> str:
        return "" if self.mark is None else self.scale.show_mark(self.mark)

    @property
    def score_text(self) -> str:
        return "" if self.score is None else self.scale.show_score(self.score)

    @property
    def interval_text(self) -> str:
        return " to ".join(dict.fromkeys(map(self.scale.show_score, self._ends)))

    @property
    def _ends(self) -> tuple[float, ...]:
        if self.score is None or self.low is None or self.high is None:
            return ()
        if self.scale.labels:
            return labelled_interval(self.score, self.low, self.high)
        return self.low, self.high


class Passage(NamedTuple):
    text: str
    weakness: int | None = None  # 1 for the sentence that is least connected to its neighbours.


class Figures(NamedTuple):
    """Named as the query names them. Each is None if the essay has no such row."""

    mark__value: float | None
    mark__criteria: Mapping[str, float] | None
    score__value: float | None
    score__low: float | None
    score__high: float | None
    score__criteria: Mapping[str, Sequence[float]] | None
    score__version__number: int | None
    appraisal__flags: Sequence[str] | None
    appraisal__standing: float | None
    appraisal__priority: int | None

    @classmethod
    def of(cls, essay: Essay) -> "Figures":
        def follow(row: Any, name: str) -> Any:
            return getattr(row, name, None)

        return cls._make(reduce(follow, path.split("__"), essay) for path in cls._fields)


class Summary:
    """An essay's marks and scores. Plain values are enough, so a thousand are quick to read."""

    def __init__(self, assignment: Assignment, figures: Figures) -> None:
        self._assignment, self.scale, self._figures = assignment, assignment.scale, figures
        estimate = figures.score__value, figures.score__low, figures.score__high
        self.overall = Grade(self.scale, "Overall", figures.mark__value, *estimate)
        self.model_version = figures.score__version__number
        self.standing = figures.appraisal__standing

    @property
    def criteria(self) -> list[Grade]:
        marks, estimates = self._figures.mark__criteria or {}, self._figures.score__criteria or {}
        return [
            Grade(self.scale, name, marks.get(name), *estimates.get(name, ()))
            for name in self.scale.criteria
        ]

    @property
    def pending(self) -> bool:
        return self._figures.appraisal__flags is None and not self._assignment.marked_by_hand

    @property
    def flags(self) -> list[Flag]:
        return list(map(Flag, self._figures.appraisal__flags or ()))

    @property
    def priority(self) -> int | None:
        """A mark counts at once, although the workers have yet to appraise the class again."""
        return self._figures.appraisal__priority if self.overall.mark is None else None


class Result(Summary):
    """The essay should come from `with_results`, with its assignment and scale at hand."""

    def __init__(self, essay: Essay) -> None:
        super().__init__(essay.assignment, Figures.of(essay))
        self.essay = essay
        self._appraisal: StoredAppraisal | None = getattr(essay, "appraisal", None)

    @property
    def scores_criteria(self) -> bool:
        return any(grade.is_telling for grade in self.criteria)

    @property
    def mark_is_mean(self) -> bool:
        return hasattr(self.essay, "mark") and self.essay.mark.is_mean

    @property
    def comment(self) -> str:
        return self.essay.comment.text if hasattr(self.essay, "comment") else ""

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
    def passages(self) -> list[Passage]:
        """The whole text, cut at the weakest transitions."""
        text, passages, done = self.essay.text, [], 0
        weakest = self.coherence.weakest if self.coherence else ()
        for weakness, (start, end) in sorted(enumerate(weakest, 1), key=lambda pair: pair[1]):
            start = max(start, done)
            passages += [Passage(text[done:start]), Passage(text[start:end], weakness)]
            done = max(start, end)
        return [passage for passage in (*passages, Passage(text[done:])) if passage.text]
