from django.db import models

from lms.models import Job, Learner


class PendingHit(models.Model):
    """One row of an import that waits for its job. It goes when the job ends, or its learner."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="+")
    # Null for a simulated learner who has yet to be enrolled.
    learner = models.ForeignKey(Learner, null=True, on_delete=models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    row = models.JSONField()

    class Meta:
        verbose_name = "HIT waiting to be imported"
        verbose_name_plural = "HITs waiting to be imported"

    def __str__(self) -> str:
        return f"Row {self.number} of job {self.job_id}"
