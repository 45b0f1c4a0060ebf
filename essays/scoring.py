"""Keeps each essay's appraisal in step with its class, its prompt and its scale's live model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from essays.apps import ANALYSE_JOB, KIND, SCORE_JOB
from essays.batches import stored_analyses, unanalysed
from essays.engine.analysis import analysis_key
from essays.engine.appraisal import Appraisal, Script, appraise
from essays.engine.model import EssayModel
from essays.engine.padding import trim
from essays.engine.standing import Marked
from essays.engine.targets import OVERALL
from essays.held_out import held_out_scores
from essays.models import Assignment, Essay, Scale, Score, StoredAppraisal
from essays.queueing import batch_of
from lms import jobs, model_files
from lms.models import Job, ModelVersion, Predictor
from lms.training import fingerprint

# Raise it when a release changes what is said of an essay, so that stored appraisals lapse.
APPRAISAL_VERSION = 1
# Every mark appraises its class again, so that must not read all of a large scale.
_MOST_FROM_ELSEWHERE = 60


def score(job: Job, report: jobs.Report) -> Callable[[], None]:
    predictor, version = job.predictor, job.predictor.live
    load_model = cache(
        lambda: model_files.load(version, EssayModel.from_stored) if version else None
    )
    held_out = held_out_scores(version) if version else {}
    outdated, appraisals, scores = _outdated(predictor), [], []
    for done, (assignment, basis) in enumerate(outdated.items()):
        report("Scoring essays", done / len(outdated))
        # Essays are judged as a class, and the batch that ends last will ask again.
        if _awaits_analysis(assignment, predictor):
            continue
        scripts = dict(_scripts(assignment, held_out))
        if not scripts or _awaits_analysis(assignment, predictor):  # One may have been damaged.
            continue
        outcome = appraise(list(scripts.values()), load_model(), _marked_elsewhere(assignment))
        for pk, found in zip(scripts, outcome, strict=True):
            appraisals.append(_appraisal_row(pk, found, basis))
            if version and found.estimates:
                scores.append(_score_row(pk, found, version))

    def store() -> None:
        appraised = Essay.objects.filter(pk__in=[row.pk for row in appraisals])
        remaining = appraised.held()
        Score.objects.filter(essay__in=appraised).delete()
        Score.objects.bulk_create(row for row in scores if row.pk in remaining)
        StoredAppraisal.objects.filter(essay__in=appraised).delete()
        StoredAppraisal.objects.bulk_create(row for row in appraisals if row.pk in remaining)

    return store


def catch_up() -> None:
    """Queue the scales whose appraisals an upgrade, a deletion or a failed job left behind."""
    for scale in Scale.objects.all():
        predictor = Predictor.objects.of(scale, KIND)
        if _outdated(predictor):
            jobs.enqueue_unless_failing(SCORE_JOB, predictor)


def _outdated(predictor: Predictor) -> dict[Assignment, str]:
    """The assignments to appraise, each with a digest of what its appraisals should rest on."""
    essays = Essay.objects.in_english().filter(assignment__scale=predictor.object_id).order_by("pk")
    marks, bases = defaultdict(list), defaultdict(set)
    for assignment_id, pk, mark, basis in essays.values_list(
        "assignment", "pk", "mark__value", "appraisal__basis"
    ):
        marks[assignment_id].append((pk, mark))
        bases[assignment_id].add(basis)
    outdated = {}
    for assignment in Assignment.objects.filter(pk__in=marks):
        setting = APPRAISAL_VERSION, predictor.live_id, analysis_key(assignment.prompt)
        basis = fingerprint([setting, marks[assignment.pk]])
        if bases[assignment.pk] != {basis}:
            outdated[assignment] = basis
    return outdated


def _awaits_analysis(assignment: Assignment, predictor: Predictor) -> bool:
    """Queues what is missing. A batch that keeps failing does not hold up the rest of the class."""
    batches = set(map(batch_of, unanalysed(assignment.essays.all())))
    waiting = predictor.jobs.filter(kind=ANALYSE_JOB, state=Job.State.QUEUED)
    coming = batches & set(waiting.values_list("part", flat=True))
    queued = [
        jobs.enqueue_unless_failing(ANALYSE_JOB, predictor, batch)
        for batch in sorted(batches - coming)
    ]
    return bool(coming) or any(queued)


def _scripts(
    assignment: Assignment, held_out: Mapping[int, Mapping[str, float]]
) -> Iterator[tuple[int, Script]]:
    analyses = stored_analyses(assignment.essays.all())
    for pk, text, mark in assignment.essays.order_by("pk").values_list("pk", "text", "mark__value"):
        if pk in analyses:
            yield pk, Script(trim(text, assignment.prompt), analyses[pk], mark, held_out.get(pk))


def _marked_elsewhere(assignment: Assignment) -> list[Marked]:
    """The scale's latest other marked essays. One that is much like them would teach it little."""
    if not assignment.essays.filter(mark__isnull=True).exists():
        return []
    marked = Essay.objects.in_english().filter(
        assignment__scale=assignment.scale_id, mark__isnull=False
    )
    latest = marked.exclude(assignment=assignment).order_by("-pk").values_list("pk", "mark__value")
    marks = dict(latest[:_MOST_FROM_ELSEWHERE])
    found = stored_analyses(Essay.objects.filter(pk__in=marks))
    return [(analysis, marks[pk]) for pk, analysis in sorted(found.items()) if analysis.tokens]


def _appraisal_row(essay_id: int, found: Appraisal, basis: str) -> StoredAppraisal:
    return StoredAppraisal(
        essay_id=essay_id,
        basis=basis,
        flags=found.flags,
        standing=found.standing,
        reasons=found.reasons,
        coherence=found.coherence.value if found.coherence else None,
        weakest_transitions=found.coherence.weakest if found.coherence else [],
        priority=found.priority,
    )


def _score_row(essay_id: int, found: Appraisal, version: ModelVersion) -> Score:
    criteria = dict(found.estimates)
    value, low, high = criteria.pop(OVERALL)
    return Score(
        essay_id=essay_id, version=version, value=value, low=low, high=high, criteria=criteria
    )
