"""What the dashboards keep ready. `insights.tallies` derives all of it from the guesses.

A first try is a guess in the first round of a HIT, before any clue or feedback.
"""

from django.db import models

from comprehension.models.play import LONGEST_WORD
from comprehension.models.texts import Sentence
from lms.models import Course, Learner


class DayTally(models.Model):
    """One learner's play on one day."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    rounds = models.PositiveIntegerField()
    sentences = models.PositiveIntegerField()
    tries = models.PositiveIntegerField("first tries")
    right = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "day tallies"
        constraints = [models.UniqueConstraint(fields=["learner", "day"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.day}: {self.right} of {self.tries}"


class WordTally(models.Model):
    """One learner's first tries at one word: how many, and all about the latest."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="+", db_index=False)
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+", db_index=False)
    word = models.CharField(max_length=LONGEST_WORD)
    tries = models.PositiveIntegerField("first tries")
    right = models.PositiveIntegerField()

    tried_at = models.DateTimeField()
    sentence = models.ForeignKey(Sentence, on_delete=models.CASCADE, related_name="+")
    foreign = models.TextField()
    reference = models.TextField()
    guess = models.TextField()
    was_right = models.BooleanField()

    class Meta:
        verbose_name_plural = "word tallies"
        # Ranking a class's words reads nothing but this index.
        indexes = [
            models.Index(fields=["course", "word", "was_right", "learner"], name="tallies_by_word")
        ]
        constraints = [models.UniqueConstraint(fields=["learner", "word"], name="one_tally_a_word")]

    def __str__(self) -> str:
        return f"{self.word}: {self.right} of {self.tries}"
