"""Orders essays before there is a model, and chooses the ones whose marks would teach it most."""

from collections.abc import Sequence

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.groups import Block, FeatureGroup, extract_all, prior_weights, side_by_side
from essays.engine.presets import FULL
from essays.engine.ranker import fit_ranker
from essays.engine.scorer import cost_of, row_products
from language.threads import one_thread

Marked = tuple[Analysis, float]

_MARK_NOISE = 2.0  # The variance of a mark, in the units of the features.
_MOST_COMPARED = 1000


def standing(analyses: Sequence[Analysis], marked: Sequence[Marked] = ()) -> np.ndarray:
    """The built-in prior, moved by any marks. Higher is better, but it is not a mark."""
    if len(analyses) == 0:
        return np.zeros(0)
    blocks = _blocks(analyses)
    weights = prior_weights(blocks)
    if marked:
        features = side_by_side(_blocks([analysis for analysis, _ in marked]))
        marks = np.array([mark for _, mark in marked])
        weights = fit_ranker(features, marks, cost_of(marks), prior=weights)
    return row_products(side_by_side(blocks), weights)


def to_mark_next(unmarked: Sequence[Analysis], marked: Sequence[Analysis], count: int) -> list[int]:
    """Indices into `unmarked`. Each one's mark would most reduce the doubt about the rest.

    The doubt is the summed posterior variance of a Bayesian linear model on `full`'s features
    (Cohn, Ghahramani & Jordan 1996). It depends on which essays are marked, not on their marks.
    """
    candidates, known = _thinned(len(unmarked)), _thinned(len(marked))
    if not candidates:
        return []
    essays = [marked[row] for row in known] + [unmarked[row] for row in candidates]
    features = side_by_side(_blocks(essays))
    features -= features.mean(axis=0)
    with one_thread():
        # The 1 is the doubt about the mean mark.
        covariance = (features @ features.T).astype(float) + 1
        given, shared = (
            covariance[: len(known), : len(known)],
            covariance[: len(known), len(known) :],
        )
        explained = shared.T @ np.linalg.solve(given + _MARK_NOISE * np.eye(len(known)), shared)
    doubt = covariance[len(known) :, len(known) :] - explained
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        variances = doubt.diagonal() + _MARK_NOISE
        gains = (doubt**2).sum(axis=0) / variances
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        doubt = doubt - np.outer(doubt[best], doubt[best] / variances[best])
    return [candidates[index] for index in chosen]


def _thinned(count: int) -> list[int]:
    """Evenly spaced rows, few enough to compare each with each."""
    return np.linspace(0, count - 1, min(count, _MOST_COMPARED)).round().astype(int).tolist()


def _blocks(analyses: Sequence[Analysis]) -> dict[FeatureGroup, Block]:
    return {group: group.transform({}, some) for group, some in extract_all(FULL, analyses).items()}
