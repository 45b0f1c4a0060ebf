"""Keeps each essay's score in step with its scale's live model."""

from collections.abc import Callable

from essays.analyses import analyse_essays
from essays.apps import KIND, SCORE_JOB
from essays.engine.model import EssayModel
from essays.models import Essay, Scale, Score
from lms import jobs, model_files
from lms.models import Job, Predictor


def request_scores(scale: Scale) -> None:
    jobs.enqueue(SCORE_JOB, Predictor.objects.of(scale, KIND))


def score(job: Job, report: jobs.Report) -> Callable[[], None]:
    version = job.predictor.live
    if version is None:  # Going live asks again.
        return lambda: None
    on_scale = Essay.objects.filter(assignment__scale=job.predictor.object_id)
    essays = list(on_scale.exclude(score__version=version).select_related("storedanalysis"))
    # The model would only repeat the marks that it learned from.
    scores = {int(pk): value for pk, value in version.findings["held_out_scores"].items()}
    if unseen := [essay for essay in essays if essay.pk not in scores]:
        analyses = analyse_essays(unseen, lambda done: report("Reading essays", 0.9 * done))
        model = model_files.load(version, EssayModel.from_stored)
        scores |= zip((essay.pk for essay in unseen), model.score(analyses).tolist(), strict=True)

    def store() -> None:
        remaining = set(on_scale.values_list("pk", flat=True))
        Score.objects.bulk_create(
            [
                Score(essay=e, version=version, value=scores[e.pk])
                for e in essays
                if e.pk in remaining
            ],
            update_conflicts=True,
            unique_fields=["essay"],
            update_fields=["version", "value"],
        )

    return store
