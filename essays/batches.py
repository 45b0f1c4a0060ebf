"""Analyses the site's essays, each once, in small batches that several workers take at a time."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from essays.apps import ANALYSE_JOB, KIND
from essays.engine.analysis import Analysis, analyse, analysis_key
from essays.engine.evaluation import Progress
from essays.engine.gaming.padding import trim
from essays.models import Essay, Scale, StoredAnalysis
from essays.models.essays import EssayQuerySet
from essays.queueing import batch_of, ids_in
from lms import jobs
from lms.logs import describe
from lms.models import Job, Predictor
from lms.training import fingerprint

logger = logging.getLogger(__name__)

STAGE = "Reading essays"
# Raise it when a release changes what is trimmed from an essay or said of it. Every essay is then
# trimmed and appraised again, and analysed again only if its trimmed text differs.
APPRAISAL_VERSION = 1


def analyse_batch(job: Job, report: jobs.Report) -> Callable[[], jobs.Undone | None]:
    report(STAGE, 0)
    batch = Essay.objects.filter(assignment__scale=job.model.object_id, pk__in=ids_in(job.part))
    essays = batch.filter(pk__in=unanalysed(batch)).select_related("assignment", "storedanalysis")
    read = list(essays.order_by("pk"))
    rows, faults = _analyse_sparing_the_rest(read)

    def store() -> jobs.Undone | None:
        remaining = batch.held({essay.pk: essay.version for essay in read})
        StoredAnalysis.objects.bulk_create(
            [row for row in rows if row.pk in remaining],
            update_conflicts=True,
            unique_fields=["essay"],
            update_fields=["key", "prompt_key", "data"],
        )
        return jobs.Undone(_describe(faults)) if faults else None

    return store


def prompt_key(prompt: str) -> str:
    """Stands for all that an essay's analysis rests on, besides its own text."""
    return fingerprint([APPRAISAL_VERSION, analysis_key(prompt)])


def unanalysed(essays: EssayQuerySet) -> list[int]:
    """Those in English with no analysis, or with one for another prompt or by another release."""
    key_of = cache(prompt_key)
    rows = essays.in_english().values_list("pk", "assignment__prompt", "storedanalysis__prompt_key")
    return [pk for pk, prompt, stored in rows if stored != key_of(prompt)]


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
    jobs.finish(
        wanted.filter(part__in=[part for _, part in batches]),
        progress,
        # The essay that failed may be a batch-mate that is not needed here.
        is_fatal=lambda job: bool(unanalysed(essays.filter(pk__in=ids_in(job.part)))),
    )
    return found | stored_analyses(essays.filter(pk__in=missing))


def _analyse_sparing_the_rest(
    essays: Sequence[Essay],
) -> tuple[list[StoredAnalysis], dict[int, str]]:
    """The analyses, and by essay what stopped any others."""
    try:
        return _analyse(essays), {}
    except OSError:  # A missing resource is no essay's fault.
        raise
    except Exception as error:
        if len(essays) == 1:
            logger.exception("Essay %s could not be read.", essays[0].pk)
            return [], {essays[0].pk: describe(error)}
    rows: list[StoredAnalysis] = []
    faults: dict[int, str] = {}
    for essay in essays:
        row, fault = _analyse_sparing_the_rest([essay])
        rows += row
        faults |= fault
    return rows, faults


def _describe(faults: Mapping[int, str]) -> str:
    by_cause = defaultdict(list)
    for pk, cause in faults.items():
        by_cause[cause].append(str(pk))
    return " ".join(
        f"{'Essays' if len(ids) > 1 else 'Essay'} {', '.join(ids)} could not be read ({cause})."
        for cause, ids in by_cause.items()
    )


def _analyse(essays: Sequence[Essay]) -> list[StoredAnalysis]:
    rows, waiting = [], {}
    for essay in essays:
        prompt, earlier = essay.assignment.prompt, getattr(essay, "storedanalysis", None)
        text = trim(essay.text, prompt).text
        row = StoredAnalysis(pk=essay.pk, key=analysis_key(text), prompt_key=prompt_key(prompt))
        if earlier and earlier.key == row.key:  # An edited prompt seldom changes what is trimmed.
            row.data = earlier.data
        else:
            waiting[row] = text
        rows.append(row)
    for row, analysis in zip(waiting, analyse(waiting.values()), strict=True):
        row.data = analysis.to_bytes()
    return rows
