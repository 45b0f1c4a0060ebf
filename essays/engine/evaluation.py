"""Cross-validation, and the slides' table of what each feature group adds to the baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.folds import Split, number_authors, splits
from essays.engine.metrics import Numbers, paired_p_value, pearson, rmse, spearman
from essays.engine.model import TooLittleData, checked_marks, scale
from essays.engine.presets import BASELINE, DEFAULT_PRESET, ISA, WORD_LENGTH, Preset, groups_of
from essays.engine.scorer import Scorer

Progress = Callable[[float], None]  # Called with the share of the work that is done.


class _Variant(NamedTuple):
    label: str
    groups: Preset
    paper_pearson: float | None = None
    paper_spearman: float | None = None


# Yannakoudakis & Briscoe 2012, on the FCE scripts of the year 2000.
_SLIDES = (
    _Variant("0 Baseline", BASELINE, 0.651, 0.670),
    _Variant("3 Word length", (*BASELINE, WORD_LENGTH), 0.667, 0.676),
    _Variant("4 ISA", (*BASELINE, ISA), 0.675, 0.678),
)


@dataclass(frozen=True)
class Row:
    label: str
    pearson: float | None
    spearman: float | None
    paper_pearson: float | None
    paper_spearman: float | None
    p_value: float | None  # That Pearson's r equals the baseline's. None for the baseline itself.


def cross_validate(
    analyses: Sequence[Analysis],
    marks: Sequence[float],
    *,
    preset: str = DEFAULT_PRESET,
    bounds: tuple[float, float] | None = None,
    groups: Sequence[str] | None = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> np.ndarray:
    """Each essay's score from a model that learned nothing from it, or from its group."""
    variants = [groups_of(preset)]
    return _out_of_fold(analyses, marks, variants, bounds, groups, folds, seed, progress)[0]


def summarise(marks: Numbers, scores: Numbers) -> dict[str, float | None]:
    return {
        "pearson": pearson(marks, scores),
        "spearman": spearman(marks, scores),
        "rmse": rmse(marks, scores),
    }


def feature_table(
    analyses: Sequence[Analysis],
    marks: Sequence[float],
    *,
    preset: str = DEFAULT_PRESET,
    groups: Sequence[str] | None = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Row]:
    """The baseline, the baseline with each coherence model, and the preset, on the same folds."""
    table = [*_SLIDES, _Variant(f"Preset {preset}", groups_of(preset))]
    variants = [variant.groups for variant in table]
    scored = _out_of_fold(analyses, marks, variants, None, groups, folds, seed, progress)
    return [
        Row(
            variant.label,
            pearson(marks, scores),
            spearman(marks, scores),
            variant.paper_pearson,
            variant.paper_spearman,
            None if variant.groups is BASELINE else paired_p_value(marks, scores, scored[0]),
        )
        for variant, scores in zip(table, scored, strict=True)
    ]


def _out_of_fold(
    analyses: Sequence[Analysis],
    given_marks: Sequence[float],
    variants: Sequence[Preset],
    bounds: tuple[float, float] | None,
    groups: Sequence[str] | None,
    folds: int,
    seed: int,
    progress: Progress | None,
) -> np.ndarray:
    """A row of scores for each variant. A group is extracted once, and fitted once a fold."""
    marks = checked_marks(given_marks, len(analyses), bounds)
    authors = number_authors(groups, len(analyses))
    dealt = _checked_splits(marks, authors, folds, seed)
    needed = dict.fromkeys(group for variant in variants for group in variant)
    extracts = {group: [group.extract(essay) for essay in analyses] for group in needed}
    scores = np.empty((len(variants), len(marks)))
    for fold, (training, held_out) in enumerate(dealt):
        known = marks[training], authors[training]
        # A fold whose training marks are all equal has no range of its own.
        ends = scale(marks[training] if np.ptp(marks[training]) else marks, bounds)
        fitted, tested = {}, {}
        for group, essays in extracts.items():
            state, fitted[group] = group.fit([essays[row] for row in training], *known)
            tested[group] = group.transform(state, [essays[row] for row in held_out])
        for index, variant in enumerate(variants):
            scorer = Scorer.fit((fitted[group] for group in variant), *known, ends)
            scores[index, held_out] = scorer.score(tested[group] for group in variant)
            if progress:
                progress((fold * len(variants) + index + 1) / (len(dealt) * len(variants)))
    return scores


def _checked_splits(marks: np.ndarray, authors: np.ndarray, folds: int, seed: int) -> list[Split]:
    if folds < 2:
        raise ValueError("Cross-validation needs at least 2 folds.")
    dealt = splits(marks, authors, folds, seed)
    if min(len(training) for training, _ in dealt) < 2:
        raise TooLittleData(
            "One learner wrote all or nearly all of the marked essays, so the model cannot be "
            "tested on another. Mark essays by more learners."
        )
    return dealt
