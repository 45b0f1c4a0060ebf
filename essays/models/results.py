"""What is kept about an essay: by its teacher, by the live model, and by the workers."""

from django.conf import settings
from django.db import models

from essays.models.essays import Essay
from essays.models.parts import EssayPart
from essays.models.scales import Scale
from lms.models import ModelVersion


class Mark(EssayPart):
    """A teacher's mark. Only these are training labels, and one always beats a score."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    value = models.FloatField()
    criteria = models.JSONField(default=dict)  # The mark for each criterion that has one, by name.
    is_mean = models.BooleanField(default=False)  # Of the criteria, so it may lie between steps.
    marked_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    marked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Mark of essay {self.pk}"


class Comment(EssayPart):
    """A teacher's words to the learner. They go out with the mark, or with an accepted score."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    text = models.TextField()
    # A comment does not stop a resubmission, so the essay may have moved on.
    essay_version = models.PositiveIntegerField()
    written_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    written_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Comment on essay {self.pk}"


class Rollback(models.Model):
    """When staff last chose the scale's live version. Retraining leaves their choice a while."""

    scale = models.OneToOneField(Scale, primary_key=True, on_delete=models.CASCADE)
    made_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Rollback of scale {self.pk}"


class Score(EssayPart):
    """A model's estimate. For an essay that it learned from, this is the held-out estimate."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    version = models.ForeignKey(ModelVersion, on_delete=models.CASCADE, related_name="+")
    value = models.FloatField()
    # The 80% interval. Models from before format 3 give none.
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    criteria = models.JSONField(default=dict)  # [score, low, high] by name.

    def __str__(self) -> str:
        return f"Score of essay {self.pk}"


class StoredAppraisal(EssayPart):
    """The engine's `Appraisal`, but for its estimates, which name their model in `Score`."""

    UNSHOWN = frozenset({"basis"})

    essay = models.OneToOneField(
        Essay, primary_key=True, on_delete=models.CASCADE, related_name="appraisal"
    )
    # A digest of all that it was made from, which shows when it is out of date.
    basis = models.CharField(max_length=64)
    flags = models.JSONField(default=list)
    standing = models.FloatField(null=True)
    reasons = models.JSONField(default=list)  # [helps, text] for each.
    coherence = models.FloatField(null=True)
    weakest_transitions = models.JSONField(default=list)  # [start, end] in the essay's text.
    priority = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Appraisal of essay {self.pk}"


class StoredAnalysis(models.Model):
    """An essay's parse and encoding, kept so that they are made once."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    key = models.CharField(max_length=64)  # Of the trimmed text.
    # The key of the prompt and the release that it was trimmed for. A new text deletes the
    # analysis, so this tells whether the analysis is current without reading either.
    prompt_key = models.CharField(max_length=64, default="")
    data = models.BinaryField()

    class Meta:
        verbose_name_plural = "stored analyses"

    def __str__(self) -> str:
        return f"Analysis of essay {self.pk}"
