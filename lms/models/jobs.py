from typing import Any, cast

from django.conf import settings
from django.db import models
from django.utils import timezone

from lms.models.courses import Course
from lms.models.tracking import Tracked, TrackedQuerySet
from lms.models.versions import ModelVersion, Predictor


class Job(Tracked):
    """Work for a Celery worker. This row is the truth; a message carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=50)
    # A job belongs to a model or, if it has nothing to do with one, to a course.
    predictor = models.ForeignKey(
        Predictor, null=True, on_delete=models.CASCADE, related_name="jobs", verbose_name="model"
    )
    course = models.ForeignKey(Course, null=True, on_delete=models.CASCADE, related_name="jobs")
    # Jobs of one kind and owner run at the same time only if they do different parts of the work.
    part = models.PositiveBigIntegerField(default=0)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)  # For the caller of the API who asked for it.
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
    worker = models.CharField(max_length=100, blank=True)  # As `lms.processes` names it.
    finished_at = models.DateTimeField(null=True)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            # One may run and one more may wait, for work that arrived after the first began.
            models.UniqueConstraint(
                fields=["kind", owner, "part", "state"],
                condition=models.Q(state__in=["queued", "running"]),
                name=name,
            )
            for owner, name in [
                ("predictor", "one_job_running_and_one_waiting"),
                ("course", "one_course_job_running_and_one_waiting"),
            ]
        ]

    def __str__(self) -> str:
        return f"Job {self.pk}: {self.kind}"

    @property
    def owner(self) -> Predictor | Course:
        return self.predictor or cast(Course, self.course)

    @property
    def model(self) -> Predictor:
        """For the kinds of job that always have one."""
        return cast(Predictor, self.predictor)

    @property
    def subject(self) -> Any:
        """The course or the scale that it works on."""
        return self.predictor.subject if self.predictor else self.course

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
