"""Trains a scale's essay model on its teachers' marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from essays.analyses import Progress, analyse_essays
from essays.engine import model as engine
from essays.engine.analysis import Analysis
from essays.engine.evaluation import cross_validate, summarise
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.models import Essay, Scale
from essays.scoring import request_scores
from lms import model_files
from lms.jobs import Report
from lms.models import ModelVersion
from lms.training import Metric, Trained, Trainer, fingerprint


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
    try:
        held_out = cross_validate(
            data.analyses,
            data.marks,
            preset=preset,
            bounds=bounds,
            groups=data.authors,
            progress=lambda done: report("Testing on held-out essays", 0.5 + 0.4 * done),
        )
        report("Fitting on all marks", 0.9)
        model = engine.train(
            data.analyses, data.marks, preset=preset, bounds=bounds, groups=data.authors
        )
    except engine.TooLittleData as problem:
        raise ValidationError(str(problem)) from problem
    return Trained(
        model_files.StoredModel(*model.to_stored()),
        engine.FORMAT_VERSION,
        fingerprint(zip(data.ids, data.marks, strict=True)),
        engine.resource_versions(),
        summarise(data.marks, held_out) | {"essays": len(data.ids)},
        {"held_out_scores": dict(zip(map(str, data.ids), held_out.tolist(), strict=True))},
        _extra_losses(data, held_out, live) if live else [],
    )


def _extra_losses(data: MarkedEssays, held_out: np.ndarray, live: ModelVersion) -> Sequence[float]:
    """Absolute errors, on the essays that have been marked since the live version."""
    new = [n for n, pk in enumerate(data.ids) if str(pk) not in live.findings["held_out_scores"]]
    try:
        old_model = engine.EssayModel.from_stored(*model_files.load(live))
    except model_files.DamagedModel:  # Retraining is the cure, so this must not stop it.
        return []
    marks, old = np.array(data.marks)[new], old_model.score([data.analyses[n] for n in new])
    return (np.abs(held_out[new] - marks) - np.abs(old - marks)).tolist()


TRAINER = Trainer(
    train,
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
