"""Handing in and marking, for the API, the admin and the sample course alike."""

from django.contrib.auth.models import User
from django.db import transaction

from essays.models import Essay, Mark
from essays.scoring import request_scores
from lms.models import Learner


@transaction.atomic
def hand_in(essay: Essay) -> Essay:
    """Save a new essay and queue its scoring."""
    # Makes the second of two requests fail the check below, not the database's constraint.
    Learner.objects.select_for_update().get(pk=essay.learner_id)
    essay.full_clean()
    essay.save()
    request_scores(essay.assignment.scale)
    return essay


def set_mark(essay: Essay, value: float | None, by: User | None) -> None:
    """Give or change the teacher's mark. None takes it away."""
    if value is None:
        Mark.objects.filter(essay=essay).delete()
        return
    value = essay.assignment.scale.check_mark(value, "mark")
    Mark.objects.update_or_create(essay=essay, defaults={"value": value, "marked_by": by})
