"""Trains a scale's essay model on its teachers' marks."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.core.exceptions import ValidationError

from essays import reports
from essays.batches import STAGE, finished_analyses
from essays.engine import model as engine
from essays.engine.analysis import Analysis
from essays.engine.evaluation import Progress, cross_validate
from essays.engine.gaming.flags import fit_to_learn_from
from essays.engine.gaming.padding import trim
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.engine.scorer import runs_against
from essays.engine.standing import standing
from essays.engine.targets import OVERALL, TooLittleData
from essays.held_out import held_out_scores, to_findings
from essays.marking.retraining import note_rollback
from essays.models import Essay, Scale
from essays.models.essays import EssayQuerySet
from essays.queueing import request_scores
from lms import model_files
from lms.jobs import Report
from lms.models import ModelVersion
from lms.training import Trained, Trainer, fingerprint


class MarkedEssays(NamedTuple):
    ids: list[int]
    analyses: list[Analysis]
    marks: list[float]
    authors: list[str]
    criteria: Sequence[Mapping[str, float]] = ()
    first_languages: Sequence[str] = ()  # For the report alone. The engine never sees them.
    left_out: int = 0  # How many more are marked, but flagged.


def marked_essays(essays: EssayQuerySet, progress: Progress) -> MarkedEssays:
    marked = essays.filter(mark__isnull=False, learner__is_trial=False)
    analyses = finished_analyses(marked, progress)
    related = marked.select_related("assignment", "mark", "learner").order_by("pk")
    read = [essay for essay in related if essay.pk in analyses]
    trimmed = [trim(essay.text, essay.assignment.prompt) for essay in read]
    rows = [read[n] for n in fit_to_learn_from(trimmed, [analyses[essay.pk] for essay in read])]
    return MarkedEssays(
        [essay.pk for essay in rows],
        [analyses[essay.pk] for essay in rows],
        [essay.mark.value for essay in rows],
        [str(essay.learner_id) for essay in rows],
        [essay.mark.criteria for essay in rows],
        [essay.learner.first_language for essay in rows],
        len(read) - len(rows),
    )


def train(scale: Scale, preset: str, live: ModelVersion | None, report: Report) -> Trained:
    report(STAGE, 0)
    essays = Essay.objects.filter(assignment__scale=scale)
    data = marked_essays(essays, lambda done: report(STAGE, 0.5 * done))
    criteria = {name: [row.get(name, np.nan) for row in data.criteria] for name in scale.criteria}
    options: dict[str, Any] = {
        "criteria": criteria,
        "preset": preset,
        "bounds": (scale.minimum, scale.maximum),
        "labelled": bool(scale.labels),
        "groups": data.authors,
    }
    try:
        held_out = cross_validate(
            data.analyses,
            data.marks,
            progress=lambda done: report("Testing on held-out essays", 0.5 + 0.4 * done),
            **options,
        )
        report("Fitting on all marks", 0.9)
        model = engine.train(data.analyses, data.marks, **options)
    except TooLittleData as problem:
        uncounted = f" Flagged essays do not count, which leaves out {data.left_out}."
        raise ValidationError(f"{problem}{uncounted if data.left_out else ''}") from problem
    marks = {OVERALL: data.marks} | criteria
    metrics = reports.held_out_metrics(scale, marks, held_out, data.first_languages) | {
        "left_out": data.left_out,
        "runs_backwards": bool(runs_against(standing(data.analyses), data.marks)),
    }
    return Trained(
        model_files.StoredModel(*model.to_stored()),
        engine.FORMAT_VERSION,
        fingerprint(zip(data.ids, *marks.values(), strict=True)),
        engine.resource_versions(),
        metrics,
        to_findings(data.ids, held_out) | {"authors": sorted(set(data.authors))},
        _extra_losses(data, held_out[OVERALL], live) if live else [],
    )


def _extra_losses(data: MarkedEssays, scores: np.ndarray, live: ModelVersion) -> list[float]:
    """The new absolute error less the live version's, against today's mark of every essay.

    Nothing is refitted: the live version kept held-out scores for the essays that it learned from,
    and scores the others now.
    """
    earlier = {pk: found[OVERALL] for pk, found in held_out_scores(live).items()}
    analyses = zip(data.ids, data.analyses, strict=True)
    if unseen := {pk: analysis for pk, analysis in analyses if pk not in earlier}:
        model = model_files.load(live, engine.EssayModel.from_stored)
        earlier |= zip(unseen, model.score(list(unseen.values())), strict=True)
    marks, rival = np.array(data.marks), np.array([earlier[pk] for pk in data.ids])
    return (np.abs(scores - marks) - np.abs(rival - marks)).tolist()


TRAINER = Trainer(
    train,
    engine.EssayModel.from_stored,
    PRESETS,
    DEFAULT_PRESET,
    metrics=reports.METRICS,
    breakdowns=reports.BREAKDOWNS,
    warnings=reports.warnings_about,
    went_live=request_scores,
    was_chosen=note_rollback,
)
