"""Evaluates a course's model on its own play: the job that follows each training run."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Q

from comprehension import contexts
from comprehension.engine.evaluation import evaluate
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Example
from comprehension.engine.splits import splits
from comprehension.examples import course_english, course_examples
from comprehension.models import Evaluation
from comprehension.training import MIN_GUESSES_TO_REPORT
from language.pretrained import released_after
from lms.jobs import Report
from lms.models import Course, Job

STAGE = "Evaluating"


def evaluate_course(
    course: Course,
    examples: Sequence[Example],
    preset: str,
    report: Report,
    hold_out: str = "later",
    folds: int = 5,
    seed: int = 0,
) -> dict[str, Any]:
    splits(examples, hold_out, folds, seed)  # A refusal should not wait for the language model.
    if PRESETS[preset].reads_context:
        examples = contexts.with_fillers(course, examples, lambda n: report(contexts.STAGE, n / 10))
    return evaluate(
        splits(examples, hold_out, folds, seed),
        PRESETS[preset],
        course_english(course),
        progress=lambda done: report(STAGE, 0.1 + 0.9 * done),
    )


@released_after()
def evaluate_versions(job: Job, report: Report) -> Callable[[], None]:
    """The newest version and the live one. Any between them were replaced before their turn."""
    predictor = job.model
    course = Course.objects.get(pk=predictor.object_id)
    waiting = predictor.versions.filter(
        Q(pk__in=predictor.versions.values("pk")[:1]) | Q(pk=predictor.live_id),
        evaluation=None,
        metrics__guesses__gte=MIN_GUESSES_TO_REPORT,
    )
    evaluations = []
    for version in waiting:
        report("Reading submissions", 0)
        known = [e for e in course_examples(course) if e.hit <= version.findings["last_hit"]]
        results = evaluate_course(course, known, version.preset, report)
        evaluations.append(Evaluation(version=version, results=results))

    def store() -> None:
        Evaluation.objects.bulk_create(evaluations)

    return store
