"""Play is listed under its learner's ID, so it has changed when that has."""

from typing import Any

from comprehension.models import Hit, Submission
from lms.models import Learner


def touch_play(learner: Learner) -> None:
    Hit.objects.filter(learner=learner).touch()
    Submission.objects.filter(hit__learner=learner).touch()


def before_saving(instance: Learner, **signal: Any) -> None:
    stored = Learner.objects.filter(pk=instance.pk)
    if instance.pk and stored.exclude(external_id=instance.external_id).exists():
        touch_play(instance)
