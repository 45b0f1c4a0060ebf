"""Orders an assignment's essays. The teacher's mark beats the model's score."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from django.db.models import F

from essays.apps import KIND
from essays.models import Assignment, Essay, Scale
from essays.models.essays import EssayQuerySet
from essays.reports import UNUSABLE, warnings_about
from essays.results import Figures, Result
from lms.models import ModelVersion

GROUNDS = ["mark", "score", "standing", "flag"]
_BY_GROUND = "mark__value", "score__value", "appraisal__standing", "appraisal__flags"


class Place(NamedTuple):
    essay_id: int
    rank: int | None  # None while there is nothing to rank it by.
    ranked_by: str | None  # One of GROUNDS.


class Ranked(Result):
    def __init__(self, essay: Essay, place: Place) -> None:
        super().__init__(essay)
        self.rank, self.ranked_by = place.rank, place.ranked_by


def ranking(assignment: Assignment) -> list[Ranked]:
    essays = assignment.essays.all()
    return results_at(places(essays, assignment.scale), essays)


def places(essays: EssayQuerySet, scale: Scale) -> list[Place]:
    """Best first. It reads a few numbers an essay, so a page can rank far more than it shows.

    A test student's essay has no place.
    """
    return _placed(list(_entrants(essays).values_list("pk", *_BY_GROUND)), scale)


def places_with_figures(essays: EssayQuerySet, scale: Scale) -> list[tuple[Place, str, Figures]]:
    """Each with its writer's ID. One query, and far lighter than loading the essays."""
    rows = _entrants(essays).values_list("pk", "learner__external_id", *Figures._fields)
    found = {row[0]: (row[1], Figures._make(row[2:])) for row in rows}
    grounds_of = attrgetter(*_BY_GROUND)
    placed = _placed([(pk, *grounds_of(figures)) for pk, (_, figures) in found.items()], scale)
    return [(place, *found[place.essay_id]) for place in placed]


def _entrants(essays: EssayQuerySet) -> EssayQuerySet:
    return essays.filter(learner__is_trial=False).order_by("pk")


def _placed(rows: Sequence[tuple[Any, ...]], scale: Scale) -> list[Place]:
    entries = [_ground(*figures) for _, *figures in rows]
    values = [value for _, value in entries]
    if any(ground == "standing" for ground, _ in entries):
        place_of = _places_of_marks([(mark, standing) for _, mark, _, standing, _ in rows], scale)
        values = [place_of[value] if ground == "mark" else value for ground, value in entries]
    found = zip(rows, ranks_of(values), entries, strict=True)
    unordered = [Place(row[0], rank, ground) for row, rank, (ground, _) in found]
    return sorted(unordered, key=lambda place: place.rank or len(rows) + 1)


def results_at(wanted: Sequence[Place], essays: EssayQuerySet) -> list[Ranked]:
    ids = [place.essay_id for place in wanted]
    found = {essay.pk: essay for essay in essays.with_results().defer("text").filter(pk__in=ids)}
    return [Ranked(found[place.essay_id], place) for place in wanted if place.essay_id in found]


def scoring_version(assignment: Assignment) -> tuple[ModelVersion | None, list[str]]:
    """The model that scores the assignment, if one does, and what a teacher should be warned of."""
    versions = ModelVersion.objects.select_related("predictor").defer("findings")
    if assignment.marked_by_hand or not (live := versions.live_for(assignment.scale, KIND)):
        return None, []
    return (None, [UNUSABLE]) if live.predictor.fault else (live, warnings_about(live.metrics))


def next_to_mark(essays: EssayQuerySet) -> int | None:
    return most_informative_first(_entrants(essays)).values_list("pk", flat=True).first()


def most_informative_first(essays: EssayQuerySet) -> EssayQuerySet:
    """The unmarked essays: those whose marks would tell the model most, then the rest in turn."""
    unmarked = essays.filter(mark__isnull=True).select_related("learner", "appraisal")
    return unmarked.order_by(F("appraisal__priority").asc(nulls_last=True), "pk")


def ranks_of(values: Iterable[float | None]) -> list[int | None]:
    """Competition ranks, highest first: 1, 2, 2, 4."""
    listed = list(values)
    best_first = sorted((value for value in listed if value is not None), reverse=True)
    rank_of: dict[float | None, int] = {}
    for rank, value in enumerate(best_first, start=1):
        rank_of.setdefault(value, rank)
    return [rank_of.get(value) for value in listed]


def _ground(
    mark: float | None, score: float | None, standing: float | None, flags: list[str] | None
) -> tuple[str | None, float | None]:
    values = mark, score, standing, -np.inf if flags else None
    known = (pair for pair in zip(GROUNDS, values, strict=True) if pair[1] is not None)
    return next(known, (None, None))


def _places_of_marks(
    pairs: Sequence[tuple[float | None, float | None]], scale: Scale
) -> dict[float | None, float]:
    """Where each mark goes among the standings, which have no unit in common with it.

    The marked essays share out their own standings in the order of their marks. The scale's ends
    lie beyond every standing, and a mark with no standing, such as a flagged essay's, in between.
    """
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
