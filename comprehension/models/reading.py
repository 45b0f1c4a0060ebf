from django.db import models
from django.utils import timezone

from comprehension.models.texts import Text
from lms.models import Learner


class Reading(models.Model):
    """One page of a text, as it was mixed for one learner."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="readings")
    text = models.ForeignKey(Text, on_delete=models.CASCADE, related_name="readings")
    page = models.PositiveIntegerField()
    # For each sentence: its ID, its edition, and the numbers of the phrases that stay foreign.
    plan = models.JSONField()
    target = models.PositiveSmallIntegerField(null=True)  # Null: the text's own.
    words = models.PositiveIntegerField()
    foreign_words = models.PositiveIntegerField()
    expected_misses = models.FloatField()
    model_version = models.PositiveIntegerField(null=True)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Reading {self.pk}"


class Click(models.Model):
    """A word that a learner asked for while reading. It holds what they were told."""

    reading = models.ForeignKey(Reading, on_delete=models.CASCADE, related_name="clicks")
    place = models.PositiveSmallIntegerField()  # Of the sentence on the page.
    token = models.PositiveSmallIntegerField()
    foreign = models.TextField()
    reference = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "place", "token"], name="one_click_per_word")
        ]

    def __str__(self) -> str:
        return f"{self.foreign}: {self.reference}"


class Forecast(models.Model):
    """How hard a text will be for one learner. A worker makes these for the whole class."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+")
    text = models.ForeignKey(Text, on_delete=models.CASCADE, related_name="forecasts")
    basis = models.CharField(max_length=64)  # A digest of the text and the model.
    understood = models.FloatField()  # With nothing translated.
    foreign_share = models.FloatField()  # At the text's target.
    hardest = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Forecast {self.pk}"
