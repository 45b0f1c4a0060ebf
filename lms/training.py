"""Retraining, going live and rolling back: the same for every kind of model."""

import hashlib
import json
import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.module_loading import import_string

from lms import jobs, model_files, registry
from lms.figures import Breakdown, Figures, Metric, describe
from lms.model_files import StoredModel
from lms.models import Job, ModelFile, ModelVersion, Predictor
from lms.models.erasures import DoomedVersion

logger = logging.getLogger(__name__)

SIGNIFICANCE = 0.05
FEWEST_COMPARISONS = 5
DOOMED = "This version learned from a learner who has been erased, and is about to be deleted."
OVERTAKEN = "A learner was erased while it ran, so it stored nothing. Another run takes its place."


@dataclass(frozen=True)
class Trained:
    model: StoredModel
    format_version: int
    data_fingerprint: str
    resources: dict[str, str]
    metrics: dict[str, Any]
    findings: dict[str, Any]
    # The new model's loss less the live one's, on each item that was held out from both.
    extra_losses: Sequence[float] = ()


@dataclass(frozen=True)
class Trainer:
    # Takes the course or scale, the preset, the live version if it loads, and a progress report.
    train: Callable[[Any, str, ModelVersion | None, jobs.Report], Trained]
    from_stored: model_files.Reader[Any]
    presets: Collection[str]
    default_preset: str
    metrics: Sequence[Metric]
    breakdowns: Sequence[Breakdown] = ()
    # Takes a version's metrics, and says in plain words where they fall short.
    warnings: Callable[[dict[str, Any]], list[str]] = lambda metrics: []
    went_live: Callable[[Any], object] = lambda subject: None
    # Staff made a version live, as they do to roll back.
    was_chosen: Callable[[Any], object] = lambda subject: None
    # The kind of job to queue after each run, whether or not its version goes live.
    follow_up: str = ""


def trainer_for(kind: str) -> Trainer:
    return import_string(registry.MODEL_KINDS[kind].trainer)


def retrain(
    predictor: Predictor, *, preset: str | None = None, by: User | None, send: bool = True
) -> Job:
    """Queue a training run, or return the one that someone has already asked for.

    It takes the place of any automatic run, which may have another preset or older data.
    """
    trainer = trainer_for(predictor.kind)
    preset = preset or trainer.default_preset
    if preset not in trainer.presets:
        raise ValidationError(f"There is no preset “{preset}”. Use {', '.join(trainer.presets)}.")
    with transaction.atomic():
        if asked_for := _runs_under_way(predictor).exclude(arguments__has_key="automatic").first():
            return asked_for
        _cancel_automatic_runs(predictor)
        return jobs.enqueue(registry.TRAIN, predictor, by=by, send=send, preset=preset)


def retrain_automatically(predictor: Predictor) -> Job:
    """Queue a run that waits for any other to end, and keeps the preset that is then live."""
    return jobs.enqueue(registry.TRAIN, predictor, automatic=True)


@transaction.atomic
def make_live(version: ModelVersion) -> None:
    """Point at this version. Rolling back is pointing at an older one."""
    predictor = version.predictor
    _cancel_automatic_runs(predictor)  # One would undo the choice as soon as it ended.
    _locked(predictor)
    if not predictor.versions.filter(pk=version.pk, doom=None).exists():
        raise ValidationError(DOOMED)
    _point_at(predictor, version)
    trainer_for(predictor.kind).was_chosen(predictor.subject)


def delete_versions(predictor: Predictor, versions: QuerySet[ModelVersion]) -> None:
    """With the predictor locked. If the live one goes, the newest sound one left takes over."""
    numbers = dict(versions.values_list("pk", "number"))
    predictor.last_deleted = max([predictor.last_deleted, *numbers.values()])
    predictor.save(update_fields=["last_deleted"])
    if predictor.live_id in numbers:
        _point_at(
            predictor, predictor.versions.exclude(pk__in=numbers).filter(held_back="").first()
        )
    elif numbers:  # What they scored is scored again, even in an earlier term.
        trainer_for(predictor.kind).went_live(predictor.subject)
    predictor.versions.filter(pk__in=numbers).only("pk").delete()


def fall_back(damaged: ModelVersion, problem: model_files.UnusableModel) -> ModelVersion | None:
    """Make the last good version live in place of this one, if there is one, and tell staff."""
    if not isinstance(problem, model_files.DamagedModel):
        return None  # This host's settings or release may be at fault, and other hosts content.
    earlier = damaged.predictor.versions.filter(number__lt=damaged.number, held_back="", doom=None)
    if (good := next((each for each in earlier if not why_unusable(each)), None)) is None:
        return None
    with transaction.atomic():
        predictor = _locked(damaged.predictor)
        # Another process may have got here first, or an erasure may have doomed the good one.
        if predictor.live_id == damaged.pk:
            if not earlier.contains(good):
                return None
            notice = (
                f"The file of version {damaged.number} is damaged, so version {good.number} has "
                "taken its place. Retrain to learn from the latest work again."
            )
            _point_at(predictor, good, notice)
            logger.error("Model %s: %s", predictor.pk, notice)
        return predictor.live


def train(job: Job, report: jobs.Report) -> Callable[[], jobs.Undone | None]:
    predictor = job.model  # Read before the data, for its count of erasures.
    trainer = trainer_for(predictor.kind)
    preset = job.arguments.get("preset") or (
        predictor.live.preset if predictor.live else trainer.default_preset
    )
    # Retraining is the cure for a live version that cannot be used, so that must not stop it.
    rival = predictor.live if predictor.live and not why_unusable(predictor.live) else None
    trained = trainer.train(predictor.subject, preset, rival, report)
    data, objection = model_files.pack(trained.model), _objection(trained.extra_losses)

    def store() -> jobs.Undone | None:
        now = _locked(predictor)
        if now.erasures != predictor.erasures:
            _run_again(job)
            return jobs.Undone(OVERTAKEN)
        # A rival that has gone, or must go, cannot be kept instead.
        may_stay = now.live_id and not DoomedVersion.objects.filter(version=now.live_id).exists()
        held_back = objection if may_stay else ""
        newest = predictor.versions.aggregate(last=Max("number", default=0))["last"]
        version = predictor.versions.create(
            number=max(newest, now.last_deleted) + 1,
            preset=preset,
            format_version=trained.format_version,
            data_fingerprint=trained.data_fingerprint,
            checksum=model_files.checksum(data),
            resources=trained.resources,
            metrics=trained.metrics,
            findings=trained.findings,
            held_back=held_back,
            created_by=job.created_by,
        )
        ModelFile.objects.create(version=version, data=data)
        Job.objects.filter(pk=job.pk).update(version=version)
        if not held_back:
            _point_at(predictor, version)
        if trainer.follow_up:
            jobs.enqueue(trainer.follow_up, predictor)
        return None

    return store


def why_unusable(version: ModelVersion) -> str:
    """Empty if the version loads."""
    try:
        model_files.load(version, trainer_for(version.predictor.kind).from_stored)
    except model_files.UnusableModel as problem:
        return str(problem)
    return ""


def figures_of(version: ModelVersion) -> Figures:
    trainer, metrics = trainer_for(version.predictor.kind), version.metrics
    return describe(metrics, trainer.metrics, trainer.breakdowns, trainer.warnings(metrics))


def fingerprint(rows: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        digest.update(json.dumps(row).encode())
    return digest.hexdigest()


def _runs_under_way(predictor: Predictor) -> QuerySet[Job]:
    return predictor.jobs.filter(kind=registry.TRAIN, state__in=Job.ACTIVE)


def _cancel_automatic_runs(predictor: Predictor) -> None:
    """A worker that is running one stops at its next report, and stores nothing."""
    _runs_under_way(predictor).filter(arguments__has_key="automatic").delete()


def _run_again(job: Job) -> None:
    if "automatic" in job.arguments:
        retrain_automatically(job.model)
    else:
        retrain(job.model, preset=job.arguments.get("preset"), by=job.created_by)


def _locked(predictor: Predictor) -> Predictor:
    """As it is now. An erasure takes the same lock."""
    return Predictor.objects.select_for_update(no_key=True).get(pk=predictor.pk)


def _point_at(predictor: Predictor, version: ModelVersion | None, notice: str = "") -> None:
    predictor.live, predictor.fault, predictor.notice = version, "", notice
    predictor.save(update_fields=["live", "fault", "notice"])
    trainer_for(predictor.kind).went_live(predictor.subject)


def _objection(extra_losses: Sequence[float]) -> str:
    """Why the new model should not go live: a one-sided paired t-test says that it is worse."""
    if len(extra_losses) < FEWEST_COMPARISONS:
        return ""
    from scipy.special import stdtr  # scipy.stats takes most of a second to import.

    error = stdev(extra_losses) / len(extra_losses) ** 0.5
    p_value = stdtr(len(extra_losses) - 1, -fmean(extra_losses) / max(error, 1e-12))
    if p_value >= SIGNIFICANCE:
        return ""
    return (
        f"It did significantly worse than the live version on {len(extra_losses)} held-out items "
        f"(p = {p_value:.2g})."
    )
