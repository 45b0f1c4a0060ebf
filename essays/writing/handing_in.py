"""Takes essays in, for the pages, the API, the admin and the sample alike."""

from django.db import transaction

from essays.models import Essay
from essays.queueing import request_analysis
from lms.models import Learner


@transaction.atomic
def hand_in(essay: Essay) -> Essay:
    """Save a new essay and queue its analysis, which leads on to scoring."""
    # Makes the second of two requests fail the check below, not the database's constraint.
    Learner.objects.select_for_update().get(pk=essay.learner_id)
    essay.full_clean()
    essay.save()
    if not essay.assignment.marked_by_hand:
        request_analysis(essay)
    return essay
