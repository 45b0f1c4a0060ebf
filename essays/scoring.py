"""Keeps each essay's appraisal in step with its class, its prompt and its scale's live model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from django.db.models import F, Q

from essays.apps import ANALYSE_JOB, KIND, SCORE_JOB
from essays.batches import prompt_key, stored_analyses, unanalysed
from essays.engine.appraisal import Appraisal, Script, appraise
from essays.engine.gaming.padding import trim
from essays.engine.model import EssayModel
from essays.engine.standing import Marked
from essays.engine.targets import OVERALL
from essays.held_out import held_out_scores
from essays.models import Assignment, Essay, Scale, Score, StoredAppraisal
from essays.queueing import batch_of
from lms import jobs, model_files
from lms.models import Job, ModelVersion, Predictor
from lms.training import fall_back, fingerprint, why_unusable

# Every mark appraises its class again, so that must not read all of a large scale.
_MOST_FROM_ELSEWHERE = 60


class _Basis(NamedTuple):
    digest: str  # Of all that an assignment's appraisals should rest on.
    marks_elsewhere: dict[int, float]  # By essay.


def score(job: Job, report: jobs.Report) -> Callable[[], None]:
    predictor = job.model
    model, fault = _live_model(predictor)
    version = predictor.live if model else None
    held_out = _held_out(version) if version else {}
    bases = _bases(predictor, version)
    outdated, appraisals, scores = _outdated(bases), [], []
    # Read before the texts and analyses, so that one replaced meanwhile is never taken as current.
    versions = dict(Essay.objects.filter(assignment__in=outdated).values_list("pk", "version"))
    for done, (assignment, basis) in enumerate(outdated.items()):
        report("Scoring essays", done / len(outdated))
        # Essays are judged as a class, and the batch that ends last will ask again.
        if _awaits_analysis(assignment, predictor):
            continue
        scripts = dict(_scripts(assignment, held_out))
        if not scripts or _awaits_analysis(assignment, predictor):  # One may have been damaged.
            continue
        for pk, found in _appraised(assignment, scripts, model, _marked_elsewhere(basis)):
            appraisals.append(_appraisal_row(pk, found, basis.digest))
            if version and found.estimates:
                scores.append(_score_row(pk, found, version))

    def store() -> None:
        appraised = Essay.objects.filter(
            pk__in=[row.pk for row in appraisals], assignment__scale=predictor.object_id
        )
        remaining = appraised.held(versions)
        Score.objects.replace(appraised, (row for row in scores if row.pk in remaining))
        StoredAppraisal.objects.replace(appraised, (r for r in appraisals if r.pk in remaining))
        if fault != predictor.fault:
            Predictor.objects.filter(pk=predictor.pk, live=predictor.live_id).update(fault=fault)
        # Only now is it known which of these essays' marks may move other classes' standings.
        if not version and _bases(predictor, None) != bases:
            jobs.enqueue(SCORE_JOB, predictor)

    return store


def catch_up() -> None:
    """Queue the scales whose appraisals an upgrade, a deletion or a failed job left behind."""
    for scale in Scale.objects.all():
        predictor = Predictor.objects.of(scale, KIND)
        is_mended = predictor.fault and predictor.live and not why_unusable(predictor.live)
        if is_mended or _outdated(_bases(predictor, None if predictor.fault else predictor.live)):
            jobs.enqueue_unless_failing(SCORE_JOB, predictor)


def _live_model(predictor: Predictor) -> tuple[EssayModel | None, str]:
    """With why it cannot be used, if so. Flags and standings need none, so scoring goes on."""
    if predictor.live is None:
        return None, ""
    try:
        return model_files.load(predictor.live, EssayModel.from_stored), ""
    except model_files.UnusableModel as problem:
        if fall_back(predictor.live, problem):
            predictor.refresh_from_db()
            return _live_model(predictor)
        return None, str(problem)


def _held_out(version: ModelVersion) -> dict[int, dict[str, float]]:
    """Without those whose mark was taken away and whose text was then replaced."""
    replaced = Essay.objects.filter(
        version__gt=1,
        versions__number=F("version"),
        versions__stored_at__gt=version.created_at,
    )
    outdated = set(replaced.values_list("pk", flat=True))
    return {pk: scores for pk, scores in held_out_scores(version).items() if pk not in outdated}


def _bases(predictor: Predictor, version: ModelVersion | None) -> dict[Assignment, _Basis]:
    essays = Essay.objects.in_english().filter(assignment__scale=predictor.object_id)
    marks, sound = defaultdict(list), []
    for assignment_id, pk, mark, flags, is_trial in essays.order_by("-pk").values_list(
        "assignment", "pk", "mark__value", "appraisal__flags", "learner__is_trial"
    ):
        marks[assignment_id].append((pk, mark))
        # A flagged essay's mark is a penalty, and one that is not yet appraised may prove to be.
        if mark is not None and flags == [] and not is_trial:
            sound.append((assignment_id, pk, mark))
    bases = {}
    # An earlier term's marks count for the others, but its own scores stay as they were, unless an
    # erasure has deleted their version.
    unscored = essays.filter(score=None, appraisal__flags=[], appraisal__standing=None)
    is_open = Q(course__archived_at=None) | Q(pk__in=unscored.values("assignment"))
    for assignment in Assignment.objects.filter(is_open, pk__in=marks):
        own = marks[assignment.pk]
        others = ((pk, mark) for owner, pk, mark in sound if owner != assignment.pk)
        is_all_marked = all(mark is not None for _, mark in own)
        elsewhere = {} if is_all_marked else dict(islice(others, _MOST_FROM_ELSEWHERE))
        # With a model, other marks only sway which essay is suggested, and that can wait.
        judge = version.pk if version else elsewhere
        digest = fingerprint([prompt_key(assignment.prompt), judge, own])
        bases[assignment] = _Basis(digest, elsewhere)
    return bases


def _outdated(bases: Mapping[Assignment, _Basis]) -> dict[Assignment, _Basis]:
    essays, stored = Essay.objects.filter(assignment__in=bases), defaultdict(set)
    for assignment_id, digest in essays.values_list("assignment", "appraisal__basis").distinct():
        stored[assignment_id].add(digest)
    return {each: basis for each, basis in bases.items() if stored[each.pk] != {basis.digest}}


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


def _appraised(
    assignment: Assignment,
    scripts: Mapping[int, Script],
    model: EssayModel | None,
    elsewhere: list[Marked],
) -> Iterator[tuple[int, Appraisal]]:
    """A test student's essay is judged beside the class's, and sways none of theirs."""
    trials = set(assignment.essays.filter(learner__is_trial=True).values_list("pk", flat=True))
    real = {pk: script for pk, script in scripts.items() if pk not in trials}
    if real:
        yield from zip(real, appraise(list(real.values()), model, elsewhere), strict=True)
    if tried := {pk: scripts[pk]._replace(mark=None) for pk in sorted(scripts.keys() & trials)}:
        together = appraise([*real.values(), *tried.values()], model, elsewhere)
        for pk, found in zip(tried, together[len(real) :], strict=True):
            yield pk, replace(found, priority=None)


def _marked_elsewhere(basis: _Basis) -> list[Marked]:
    """The scale's latest other marked essays, which move standings and suggestions."""
    found = stored_analyses(Essay.objects.filter(pk__in=basis.marks_elsewhere))
    return [(analysis, basis.marks_elsewhere[pk]) for pk, analysis in sorted(found.items())]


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
