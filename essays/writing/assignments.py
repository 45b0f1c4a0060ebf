"""Sets assignments, for the pages, the API, the admin and the sample alike."""

from django.db import transaction

from essays.models import Assignment, Score, StoredAnalysis, StoredAppraisal
from essays.queueing import request_scores
from essays.writing.dates import judge_lateness


@transaction.atomic
def set_assignment(assignment: Assignment) -> Assignment:
    """Save a new or edited assignment. Its essays are appraised against its prompt and language."""
    assignment.full_clean()
    assignment.save()
    judge_lateness(assignment)
    if assignment.marked_by_hand:
        for made_by_models in (Score, StoredAppraisal, StoredAnalysis):
            made_by_models.objects.filter(essay__assignment=assignment).delete()
    if assignment.essays.exists():  # Its marks also move the standings of other classes.
        request_scores(assignment.scale)
    return assignment
