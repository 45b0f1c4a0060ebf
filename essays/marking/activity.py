"""What a teacher is told of the model that scores an assignment, and of the work on it."""

from typing import Any

from django.db.models import Count

from essays.apps import KIND
from essays.marking.retraining import marks_until_run
from essays.models import Assignment
from essays.ranking import scoring_version
from lms import registry
from lms.models import Job, Predictor


def model_context(assignment: Assignment) -> dict[str, Any]:
    if assignment.marked_by_hand:
        return {}
    version, warnings = scoring_version(assignment)
    predictor = Predictor.objects.of(assignment.scale, KIND)
    # A run that waits for another would hide that one's progress.
    runs = predictor.jobs.filter(kind=registry.TRAIN)
    run = runs.filter(state=Job.State.RUNNING).first() or runs.first()
    essays = assignment.essays.aggregate(
        all=Count("pk"), analysed=Count("storedanalysis"), appraised=Count("appraisal")
    )
    return {
        "version": version,
        "warnings": warnings,
        "run": run,
        "marks_until_run": max(1, marks_until_run(predictor)),
        "is_busy": predictor.jobs.filter(state__in=Job.ACTIVE).exists(),
        "reading": essays | {"waiting": essays["all"] - essays["appraised"]},
    }
