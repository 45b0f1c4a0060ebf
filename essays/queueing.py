"""Asks the workers for this app's jobs."""

from essays.apps import ANALYSE_JOB, SCORE_JOB
from essays.models import Essay, Scale
from lms import jobs

# An essay's ID fixes its batch, and one job at a time runs a batch, so none is analysed twice.
ESSAYS_PER_BATCH = 8


def batch_of(essay_id: int) -> int:
    return essay_id // ESSAYS_PER_BATCH


def ids_in(batch: int) -> range:
    return range(batch * ESSAYS_PER_BATCH, (batch + 1) * ESSAYS_PER_BATCH)


def request_analysis(essay: Essay) -> None:
    jobs.enqueue(ANALYSE_JOB, essay.assignment.scale.predictor, part=batch_of(essay.pk))


def request_scores(scale: Scale) -> None:
    jobs.enqueue(SCORE_JOB, scale.predictor)
