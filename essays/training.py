"""Trains a scale's essay model on its teachers' marks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from essays.analyses import analyse_essays
from essays.engine import model as engine
from essays.engine.analysis import Analysis
from essays.engine.evaluation import Progress, cross_validate, summarise
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.engine.targets import OVERALL, TooLittleData
from essays.models import Essay, Scale
from essays.scoring import request_scores
from lms import model_files
from lms.jobs import Report
from lms.models import ModelVersion
from lms.training import FEWEST_COMPARISONS, Metric, Trained, Trainer, fingerprint

MIN_MARKS_TO_REPORT = 20

Fitter = Callable[[Sequence[int]], engine.EssayModel]


class MarkedEssays(NamedTuple):
    ids: list[int]
    analyses: list[Analysis]
    marks: list[float]
    authors: list[str]


def marked_essays(essays: QuerySet[Essay], progress: Progress) -> MarkedEssays:
    marked = essays.filter(mark__isnull=False).select_related("mark", "storedanalysis")
    rows = list(marked.order_by("pk"))
    return MarkedEssays(
        [essay.pk for essay in rows],
        analyse_essays(rows, progress),
        [essay.mark.value for essay in rows],
        [str(essay.learner_id) for essay in rows],
    )


def train(scale: Scale, preset: str, live: ModelVersion | None, report: Report) -> Trained:
    report("Reading essays", 0)
    essays = Essay.objects.filter(assignment__scale=scale)
    data = marked_essays(essays, lambda done: report("Reading essays", 0.5 * done))
    bounds = scale.minimum, scale.maximum

    def fit(rows: Sequence[int]) -> engine.EssayModel:
        analyses, marks = [data.analyses[n] for n in rows], [data.marks[n] for n in rows]
        authors = [data.authors[n] for n in rows]
        return engine.train(analyses, marks, preset=preset, bounds=bounds, groups=authors)

    try:
        held_out = cross_validate(
            data.analyses,
            data.marks,
            preset=preset,
            bounds=bounds,
            groups=data.authors,
            progress=lambda done: report("Testing on held-out essays", 0.5 + 0.4 * done),
        )[OVERALL]
        report("Fitting on all marks", 0.9)
        model = fit(range(len(data.ids)))
    except TooLittleData as problem:
        raise ValidationError(str(problem)) from problem
    metrics = summarise(data.marks, held_out) if len(data.ids) >= MIN_MARKS_TO_REPORT else {}
    return Trained(
        model_files.StoredModel(*model.to_stored()),
        engine.FORMAT_VERSION,
        fingerprint(zip(data.ids, data.marks, strict=True)),
        engine.resource_versions(),
        metrics | {"essays": len(data.ids)},
        {"held_out_scores": dict(zip(map(str, data.ids), held_out.tolist(), strict=True))},
        _extra_losses(data, fit, live) if live else [],
    )


def _extra_losses(data: MarkedEssays, fit: Fitter, live: ModelVersion) -> list[float]:
    """Absolute errors on the essays marked since the live version.

    Each half of them is scored by a model that had all the other marks, as the live one did.
    """
    new = [n for n, pk in enumerate(data.ids) if str(pk) not in live.findings["held_out_scores"]]
    if len(new) < FEWEST_COMPARISONS:
        return []
    old_model, losses = model_files.load(live, engine.EssayModel.from_stored), []
    for half in (new[::2], new[1::2]):
        essays, marks = [data.analyses[n] for n in half], np.array(data.marks)[half]
        with suppress(TooLittleData):
            scores = fit(sorted(set(range(len(data.ids))) - set(half))).score(essays)
            losses += (np.abs(scores - marks) - np.abs(old_model.score(essays) - marks)).tolist()
    return losses


TRAINER = Trainer(
    train,
    engine.EssayModel.from_stored,
    PRESETS,
    DEFAULT_PRESET,
    metrics=[
        Metric("essays", "Marked essays", ",.0f"),
        Metric("pearson", "Pearson's r", ".3f"),
        Metric("spearman", "Spearman's ρ", ".3f"),
        Metric("rmse", "Root mean squared error", ".2f"),
    ],
    went_live=request_scores,
)
