"""Cross-validation, and the slides' table of what each feature group adds to the baseline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from essays.engine import presets
from essays.engine.analysis import Analysis
from essays.engine.folds import Split, number_authors, splits
from essays.engine.groups import Block, FeatureGroup, extract_all
from essays.engine.metrics import Numbers, paired_p_value, pearson, spearman
from essays.engine.presets import BASELINE, DEFAULT_PRESET, Preset, groups_of
from essays.engine.scorer import Scorer
from essays.engine.targets import (
    OVERALL,
    Bounds,
    MarkRange,
    TooLittleData,
    checked_targets,
    overall_marks,
    scale,
    why_too_few,
)

Progress = Callable[[float], None]  # Called with the share of the work that is done.


class _Variant(NamedTuple):
    label: str
    groups: Preset
    paper_pearson: float | None = None
    paper_spearman: float | None = None


# Yannakoudakis & Briscoe 2012, on the FCE scripts of the year 2000.
_SLIDES = (
    _Variant("0 Baseline", BASELINE, 0.651, 0.670),
    _Variant(
        "1 PoS distribution",
        (*BASELINE, presets.POS_DISTRIBUTION, presets.PRONOUN_RATES),
        0.653,
        0.670,
    ),
    _Variant("2 Connectives", (*BASELINE, presets.CONNECTIVES), 0.648, 0.668),
    _Variant(
        "3 Word length",
        (*BASELINE, presets.WORD_LENGTH, presets.WORD_LENGTH_DISTRIBUTION),
        0.667,
        0.676,
    ),
    _Variant("4 ISA", (*BASELINE, presets.ISA), 0.675, 0.678),
    _Variant("5 Entity grid", (*BASELINE, presets.ENTITY_GRID), 0.650, 0.668),
    _Variant("6 Pronoun model", (*BASELINE, presets.PRONOUN_MODEL), 0.650, 0.668),
    _Variant("7 Discourse-new", (*BASELINE, presets.DISCOURSE_NEW), 0.646, 0.662),
    _Variant("8 LoWBOW words", (*BASELINE, presets.LOWBOW_WORDS), 0.663, 0.677),
    _Variant("9 LoWBOW PoS", (*BASELINE, presets.LOWBOW_POS), 0.659, 0.674),
    _Variant("10 IBM words forward", (*BASELINE, presets.IBM_WORDS_FORWARD), 0.649, 0.668),
    _Variant("11 IBM words backward", (*BASELINE, presets.IBM_WORDS_BACKWARD), 0.649, 0.667),
    _Variant("12 IBM PoS forward", (*BASELINE, presets.IBM_POS_FORWARD), 0.661, 0.672),
    _Variant("13 IBM PoS backward", (*BASELINE, presets.IBM_POS_BACKWARD), 0.658, 0.669),
    _Variant("14 Lemma cosine", (*BASELINE, presets.LEMMA_COSINE), 0.651, 0.667),
    _Variant("15 PoS cosine", (*BASELINE, presets.POS_COSINE), 0.650, 0.665),
    _Variant(
        "16 5+6+7+10+11",
        (
            *BASELINE,
            presets.ENTITY_GRID,
            presets.PRONOUN_MODEL,
            presets.DISCOURSE_NEW,
            presets.IBM_WORDS_FORWARD,
            presets.IBM_WORDS_BACKWARD,
        ),
        0.648,
        0.665,
    ),
    _Variant("17 All", presets.PAPER, 0.677, 0.671),
)


@dataclass(frozen=True)
class Row:
    label: str
    pearson: float | None
    spearman: float | None
    paper_pearson: float | None
    paper_spearman: float | None
    # That each correlation equals the baseline's. None for the baseline itself.
    pearson_p_value: float | None
    spearman_p_value: float | None


def cross_validate(
    analyses: Sequence[Analysis],
    marks: Sequence[float],
    *,
    criteria: Mapping[str, Sequence[float]] | None = None,
    preset: str = DEFAULT_PRESET,
    bounds: Bounds | None = None,
    labelled: bool = False,
    groups: Sequence[str] | None = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, np.ndarray]:
    """Each essay's scores from a model that learned nothing from it, or from its group."""
    variants, targets = [groups_of(preset)], checked_targets(marks, criteria, len(analyses), bounds)
    scale_of = partial(scale, bounds=bounds, labelled=labelled)
    return _out_of_fold(analyses, targets, variants, scale_of, groups, folds, seed, progress)[0]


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
    """The slides' rows on the same folds, and one for the preset if it is not their last."""
    table = list(_SLIDES)
    if groups_of(preset) != presets.PAPER:
        table.append(_Variant(f"Preset {preset}", groups_of(preset)))
    variants = [variant.groups for variant in table]
    targets = checked_targets(marks, None, len(analyses), None)
    scale_of = partial(scale, bounds=None, labelled=False)
    results = _out_of_fold(analyses, targets, variants, scale_of, groups, folds, seed, progress)
    scored = [result[OVERALL] for result in results]
    return [
        Row(
            variant.label,
            pearson(marks, scores),
            spearman(marks, scores),
            variant.paper_pearson,
            variant.paper_spearman,
            *((None, None) if variant.groups is BASELINE else _p_values(marks, scores, scored[0])),
        )
        for variant, scores in zip(table, scored, strict=True)
    ]


def _p_values(
    marks: Numbers, scores: Numbers, baseline: Numbers
) -> tuple[float | None, float | None]:
    from scipy.stats import rankdata

    columns = marks, scores, baseline
    return paired_p_value(*columns), paired_p_value(*map(rankdata, columns))


def _out_of_fold(
    analyses: Sequence[Analysis],
    targets: dict[str, np.ndarray],
    variants: Sequence[Preset],
    scale_of: Callable[[np.ndarray], MarkRange],
    groups: Sequence[str] | None,
    folds: int,
    seed: int,
    progress: Progress | None,
) -> list[dict[str, np.ndarray]]:
    """Each variant's scores for each target. A group is extracted once, and fitted once a fold."""
    authors = number_authors(groups, len(analyses))
    overall = overall_marks(targets)
    dealt = _checked_splits(overall, authors, folds, seed)
    extracts = extract_all((group for variant in variants for group in variant), analyses)
    scores = [{name: np.empty(len(analyses)) for name in targets} for _ in variants]
    for fold, (training, held_out) in enumerate(dealt):
        fitted, tested = {}, {}
        for group, essays in extracts.items():
            known = [essays[row] for row in training], overall[training], authors[training]
            state, fitted[group] = group.fit(*known)
            tested[group] = group.transform(state, [essays[row] for row in held_out])
        for index, variant in enumerate(variants):
            for name, marks in targets.items():
                scores[index][name][held_out] = _fold_scores(
                    {group: fitted[group] for group in variant},
                    {group: tested[group] for group in variant},
                    marks[training],
                    authors[training],
                    scale_of(marks if why_too_few(marks[training]) else marks[training]),
                )
            if progress:
                progress((fold * len(variants) + index + 1) / (len(dealt) * len(variants)))
    return scores


def _fold_scores(
    fitted: Mapping[FeatureGroup, Block],
    tested: Mapping[FeatureGroup, Block],
    marks: np.ndarray,
    authors: np.ndarray,
    ends: MarkRange,
) -> np.ndarray | float:
    if np.isfinite(marks).sum() < 2:  # A criterion whose few marks all fell in this fold.
        return (ends.low + ends.high) / 2
    return Scorer.fit(fitted, marks, authors, ends).score(tested)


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
