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
        constraints = [
            models.UniqueConstraint(fields=["deployment", "external_id"], name="each_context_once")
        ]

    def __str__(self) -> str:
        return str(self.course)

    @property
    def platform(self) -> Platform:
        return self.deployment.platform
