"""Orders an assignment's essays. The teacher's mark beats the model's score."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from django.db.models import F

from essays.apps import KIND
from essays.models import Assignment, Essay, Scale
from essays.reports import UNUSABLE, warnings_about
from essays.results import Result
from lms.models import ModelVersion

GROUNDS = ["mark", "score", "standing", "flag"]


class Ranked(Result):
    rank: int | None = None  # None while there is nothing to rank it by.
    ranked_by: str | None = None  # One of GROUNDS.


def ranking(assignment: Assignment) -> list[Ranked]:
    essays = assignment.essays.with_results().defer("text").order_by("pk")
    results = [Ranked(essay) for essay in essays]
    entries = [_ground(result) for result in results]
    values = [value for _, value in entries]
    if any(ground == "standing" for ground, _ in entries):
        place_of = _places_of_marks(results, assignment.scale)
        values = [place_of[value] if ground == "mark" else value for ground, value in entries]
    for result, rank, (ground, _) in zip(results, ranks_of(values), entries, strict=True):
        result.rank, result.ranked_by = rank, ground
    return sorted(results, key=lambda result: result.rank or len(results) + 1)


def scoring_version(assignment: Assignment) -> tuple[ModelVersion | None, list[str]]:
    """The model that scores the assignment, if one does, and what a teacher should be warned of."""
    versions = ModelVersion.objects.select_related("predictor").defer("findings")
    if assignment.marked_by_hand or not (live := versions.live_for(assignment.scale, KIND)):
        return None, []
    return (None, [UNUSABLE]) if live.predictor.fault else (live, warnings_about(live.metrics))


def next_to_mark(assignment: Assignment) -> Essay | None:
    """The essay whose mark would tell the model most. Failing that, the first that is unmarked."""
    unmarked = assignment.essays.filter(mark__isnull=True).select_related("learner", "appraisal")
    return unmarked.order_by(F("appraisal__priority").asc(nulls_last=True), "pk").first()


def ranks_of(values: Iterable[float | None]) -> list[int | None]:
    """Competition ranks, highest first: 1, 2, 2, 4."""
    listed = list(values)
    best_first = sorted((value for value in listed if value is not None), reverse=True)
    rank_of: dict[float | None, int] = {}
    for rank, value in enumerate(best_first, start=1):
        rank_of.setdefault(value, rank)
    return [rank_of.get(value) for value in listed]


def _ground(result: Result) -> tuple[str | None, float | None]:
    last = -np.inf if result.flags else None
    values = result.overall.mark, result.overall.score, result.standing, last
    known = (pair for pair in zip(GROUNDS, values, strict=True) if pair[1] is not None)
    return next(known, (None, None))


def _places_of_marks(results: Sequence[Result], scale: Scale) -> dict[float | None, float]:
    """Where each mark goes among the standings, which have no unit in common with it.

    The marked essays share out their own standings in the order of their marks. The scale's ends
    lie beyond every standing, and a mark with no standing, such as a flagged essay's, in between.
    """
    pairs = [(result.overall.mark, result.standing) for result in results]
    standings = [standing for _, standing in pairs if standing is not None]
    both = [(mark, standing) for mark, standing in pairs if None not in (mark, standing)]
    shares = defaultdict(list)
    for mark, standing in np.sort(np.reshape(np.array(both, dtype=float), (-1, 2)), axis=0):
        shares[mark].append(standing)
    margin = 1e-6
    shares |= {scale.minimum: [min(standings) - margin], scale.maximum: [max(standings) + margin]}
    anchors = sorted(shares)
    marks = sorted({mark for mark, _ in pairs if mark is not None})
    places = np.interp(marks, anchors, [fmean(shares[mark]) for mark in anchors])
    # Equal standings must not tie unequal marks.
    return {mark: places[n] + n * margin**2 for n, mark in enumerate(marks)}
