from datetime import datetime

from django.conf import settings
from django.db import models

from lms.lti.models.platforms import LONGEST_URL, Deployment, Platform
from lms.models import Course


class Person(models.Model):
    """Someone as one platform knows them. Nobody is ever matched by email."""

    platform = models.ForeignKey(Platform, on_delete=models.CASCADE, related_name="people")
    subject = models.CharField(max_length=255)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="lti_person"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject"], name="one_person_per_subject")
        ]

    def __str__(self) -> str:
        return self.subject


class Context(models.Model):
    """A course in an LMS, and the course here that it opens."""

    deployment = models.ForeignKey(Deployment, on_delete=models.CASCADE, related_name="contexts")
    external_id = models.CharField("context ID", max_length=255)
    course = models.OneToOneField(Course, on_delete=models.CASCADE, related_name="lti_context")
    # As the latest launch that had them gave them.
    line_items_url = models.URLField(max_length=LONGEST_URL, blank=True)
    grade_scopes = models.JSONField(default=list)
    roster_url = models.URLField(max_length=LONGEST_URL, blank=True)

    class Meta:
        verbose_name = "LMS course"
        constraints = [
            models.UniqueConstraint(fields=["deployment", "external_id"], name="each_context_once")
        ]

    def __str__(self) -> str:
        return str(self.course)

    @property
    def platform(self) -> Platform:
        return self.deployment.platform


class Role(models.TextChoices):
    INSTRUCTOR = "instructor"
    LEARNER = "learner"
    TEST_STUDENT = "test student"
    NONE = "none"


class Membership(models.Model):
    """What the LMS last said that someone is in a course."""

    context = models.ForeignKey(Context, on_delete=models.CASCADE, related_name="memberships")
    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    launched_at = models.DateTimeField(null=True)
    launched_as = models.CharField(max_length=20, choices=Role, blank=True)
    # IDs of the archives that they taught, which are theirs for as long as they teach this course.
    earlier_terms = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["context", "person"], name="one_membership_per_person")
        ]

    def __str__(self) -> str:
        return f"{self.person}: {self.role}"

    def launched_since(self, time: datetime) -> bool:
        return self.launched_at is not None and self.launched_at >= time


class UsedNonce(models.Model):
    """Only a launch that a platform signed adds one, and it goes when its login has expired."""

    nonce = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.nonce


class FailedLaunch(models.Model):
    """One cause of failure at one platform. Repeats within an hour are counted, not added."""

    reference = models.CharField(max_length=12, unique=True)
    platform = models.ForeignKey(
        Platform, null=True, on_delete=models.CASCADE, related_name="failed_launches"
    )
    cause = models.CharField(max_length=1000)
    times = models.PositiveIntegerField(default=1)
    first_at = models.DateTimeField("first seen")
    last_at = models.DateTimeField("last seen")

    class Meta:
        ordering = ["-last_at"]
        verbose_name_plural = "failed launches"

    def __str__(self) -> str:
        return self.reference
