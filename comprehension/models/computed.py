from django.db import models

from lms.models import Course, ModelVersion


class ContextReading(models.Model):
    """What the language model expects in the gaps of a half-translated sentence."""

    course = models.ForeignKey(
        Course, on_delete=models.CASCADE, related_name="context_readings", db_index=False
    )
    key = models.CharField(max_length=64)
    gapped = models.JSONField()
    fillers = models.BinaryField(null=True)  # Null while it waits for a worker.

    class Meta:
        indexes = [
            models.Index(
                fields=["course"], condition=models.Q(fillers=None), name="waiting_readings"
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["course", "key"], name="one_reading_per_key")
        ]

    def __str__(self) -> str:
        return " ___ ".join(self.gapped)


class Alignment(models.Model):
    """The links of a sentence that is in no text, and that a prediction was asked for."""

    course = models.ForeignKey(
        Course, on_delete=models.CASCADE, related_name="alignments", db_index=False
    )
    key = models.CharField(max_length=64)
    foreign = models.TextField()
    english = models.TextField()
    # An empty string if none were found, and null while it waits for a worker.
    links = models.TextField(null=True)  # noqa: DJ001
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "key"], name="one_alignment_per_key")
        ]

    def __str__(self) -> str:
        return self.foreign


class Evaluation(models.Model):
    """The paper's tables for one version. It comes later, and the version never changes."""

    version = models.OneToOneField(ModelVersion, primary_key=True, on_delete=models.CASCADE)
    results = models.JSONField()

    def __str__(self) -> str:
        return f"Evaluation of {self.version}"
