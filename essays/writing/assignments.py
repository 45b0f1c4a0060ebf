"""Sets assignments, for the pages, the API, the admin and the sample alike."""

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Assignment, Score, StoredAppraisal
from essays.queueing import request_scores
from essays.writing.dates import judge_lateness
from essays.writing.handing_in import forget_results
from essays.writing.scheduling import check_group_dates


@transaction.atomic
def set_assignment(assignment: Assignment) -> Assignment:
    """Save a new or edited assignment. Its essays are appraised against its prompt and language."""
    assignment.full_clean()
    stored = Assignment.objects.filter(pk=assignment.pk)
    changes_scale = stored.exclude(scale=assignment.scale).exists()
    assignment.save()
    check_group_dates(assignment)
    judge_lateness(assignment)  # It locks the essays, so a mark being given is seen below.
    if changes_scale:
        if assignment.essays.marked().exists():
            raise ValidationError({"scale": "Essays have been marked, so the scale must stay."})
        # An appraisal left behind would pass for current if the old scale came back.
        for made_on_old_scale in (Score, StoredAppraisal):
            made_on_old_scale.objects.filter(essay__assignment=assignment).delete()
    if assignment.marked_by_hand:
        forget_results(assignment.essays.all())
    if assignment.essays.exists():  # Its marks also move the standings of other classes.
        request_scores(assignment.scale)
    return assignment


@transaction.atomic
def delete_assignment(assignment: Assignment) -> None:
    # The lock keeps an essay that is being handed in from going with it.
    Assignment.objects.select_for_update().filter(pk=assignment.pk).first()
    if assignment.essays.exists():
        raise ValidationError(f"Learners have handed in “{assignment}”, so it cannot be deleted.")
    assignment.delete()
