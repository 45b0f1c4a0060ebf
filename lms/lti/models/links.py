from django.db import models

from lms.lti.models.launches import Context
from lms.lti.models.platforms import LONGEST_URL


class Link(models.Model):
    """A place in an LMS's course that opens one activity."""

    context = models.ForeignKey(Context, on_delete=models.CASCADE, related_name="links")
    external_id = models.CharField("resource link ID", max_length=255)
    title = models.CharField(max_length=255, blank=True)
    kind = models.CharField(max_length=20)  # One of `registry.ACTIVITY_KINDS`.
    activity_id = models.PositiveBigIntegerField(default=0)  # A course has one game: 0.
    line_item_url = models.URLField(max_length=LONGEST_URL, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["context", "external_id"], name="each_link_once")
        ]

    def __str__(self) -> str:
        return self.title or self.kind
