"""Analyses the site's essays, each once, in small batches that several workers take at a time."""

from collections.abc import Callable, Sequence
from functools import cache

from essays.apps import ANALYSE_JOB, KIND, SCORE_JOB
from essays.engine.analysis import Analysis, analyse, analysis_key
from essays.engine.evaluation import Progress
from essays.engine.padding import trim
from essays.models import Essay, Scale, StoredAnalysis
from essays.models.essays import EssayQuerySet
from essays.queueing import batch_of, ids_in
from lms import jobs
from lms.models import Job, Predictor

STAGE = "Reading essays"


def analyse_batch(job: Job, report: jobs.Report) -> Callable[[], None]:
    report(STAGE, 0)
    batch = Essay.objects.filter(assignment__scale=job.predictor.object_id, pk__in=ids_in(job.part))
    essays = batch.filter(pk__in=unanalysed(batch)).select_related("assignment", "storedanalysis")
    rows = _analyse(list(essays.order_by("pk")))

    def store() -> None:
        remaining = batch.held()
        StoredAnalysis.objects.bulk_create(
            [row for row in rows if row.pk in remaining],
            update_conflicts=True,
            unique_fields=["essay"],
            update_fields=["key", "prompt_key", "data"],
        )
        jobs.enqueue(SCORE_JOB, job.predictor)

    return store


def unanalysed(essays: EssayQuerySet) -> list[int]:
    """Those in English with no analysis, or with one for another prompt or by another release."""
    key_of = cache(analysis_key)
    rows = essays.in_english().values_list("pk", "assignment__prompt", "storedanalysis__prompt_key")
    return [pk for pk, prompt, prompt_key in rows if prompt_key != key_of(prompt)]


def stored_analyses(essays: EssayQuerySet) -> dict[int, Analysis]:
    """The analyses that are current, by essay. A damaged one is dropped, to be made again."""
    outdated, found = set(unanalysed(essays)), {}
    for stored in StoredAnalysis.objects.filter(essay__in=essays.in_english()):
        if stored.pk not in outdated:
            try:
                found[stored.pk] = Analysis.from_bytes(bytes(stored.data))
            except ValueError:
                stored.delete()
    return found


def finished_analyses(essays: EssayQuerySet, progress: Progress) -> dict[int, Analysis]:
    """Every essay's analysis. It helps the workers with what is missing, and needs none to run."""
    found = stored_analyses(essays)
    rows = essays.in_english().order_by("pk").values_list("pk", "assignment__scale")
    missing = {pk: scale for pk, scale in rows if pk not in found}
    predictors = {
        scale.pk: Predictor.objects.of(scale, KIND)
        for scale in Scale.objects.filter(pk__in=set(missing.values()))
    }
    batches = dict.fromkeys((predictors[scale], batch_of(pk)) for pk, scale in missing.items())
    for predictor, part in batches:
        jobs.enqueue(ANALYSE_JOB, predictor, part=part)
    # With those that are running, since a batch whose worker has died blocks its twin.
    wanted = Job.objects.filter(kind=ANALYSE_JOB, predictor__in=predictors.values())
    jobs.finish(wanted.filter(part__in=[part for _, part in batches]), progress)
    return found | stored_analyses(essays.filter(pk__in=missing))


def _analyse(essays: Sequence[Essay]) -> list[StoredAnalysis]:
    rows, waiting = [], {}
    for essay in essays:
        prompt, earlier = essay.assignment.prompt, getattr(essay, "storedanalysis", None)
        text = trim(essay.text, prompt).text
        row = StoredAnalysis(pk=essay.pk, key=analysis_key(text), prompt_key=analysis_key(prompt))
        if earlier and earlier.key == row.key:  # An edited prompt seldom changes what is trimmed.
            row.data = earlier.data
        else:
            waiting[row] = text
        rows.append(row)
    for row, analysis in zip(waiting, analyse(waiting.values()), strict=True):
        row.data = analysis.to_bytes()
    return rows
