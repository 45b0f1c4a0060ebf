from django.conf import settings
from django.db import models

from essays.models.essays import Essay


class Release(models.Model):
    """What the learner and the gradebook were told. It is a copy, so retraining cannot move it."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    value = models.FloatField()
    criteria = models.JSONField(default=dict)
    comment = models.TextField(blank=True)
    # The number of the model version whose score the teacher accepted. None: their own mark.
    model_version = models.PositiveIntegerField(null=True)
    released_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    released_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Release of essay {self.pk}"
