from django.conf import settings
from django.db import models
from django.utils import timezone

from lms.models.versions import ModelVersion, Predictor


class Job(models.Model):
    """Work for a Celery worker. This row is the truth; a message carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=50)
    predictor = models.ForeignKey(
        Predictor, on_delete=models.CASCADE, related_name="jobs", verbose_name="model"
    )
    # Jobs of one kind and model run at the same time only if they do different parts of the work.
    part = models.PositiveBigIntegerField(default=0)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    version = models.ForeignKey(
        ModelVersion, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            # One may run and one more may wait, for work that arrived after the first began.
            models.UniqueConstraint(
                fields=["kind", "predictor", "part", "state"],
                condition=models.Q(state__in=["queued", "running"]),
                name="one_job_running_and_one_waiting",
            )
        ]

    def __str__(self) -> str:
        return f"Job {self.pk}: {self.kind}"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
