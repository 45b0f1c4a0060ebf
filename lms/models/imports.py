"""Uploads that await their preview, and the names that files know learners by."""

from django.conf import settings
from django.db import models

from lms.models.courses import Course, Learner


class Upload(models.Model):
    """A teacher's file, between its upload and its import."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=50)
    subject = models.PositiveBigIntegerField(default=0)  # What it is for, such as an assignment.
    name = models.CharField(max_length=255)
    extracted = models.JSONField(null=True)  # What a job read from it, if reading is slow.
    # What the teacher has said in the preview: of the whole file, and of single items by key.
    options = models.JSONField(default=dict)
    answers = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class UploadedBytes(models.Model):
    """Apart from its upload, so that saving an answer does not rewrite a large file."""

    upload = models.OneToOneField(
        Upload, primary_key=True, on_delete=models.CASCADE, related_name="content"
    )
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Bytes of upload {self.pk}"


class Alias(models.Model):
    """Something that a file has called a learner, such as their number in Canvas.

    Two learners may share one. The teacher is then asked which is meant.
    """

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="aliases")
    kind = models.CharField(max_length=50)
    value = models.CharField(max_length=255)

    class Meta:
        verbose_name_plural = "aliases"
        constraints = [
            models.UniqueConstraint(fields=["learner", "kind", "value"], name="each_alias_once")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"
