from typing import Self

from django.db import models
from django.db.models import Avg, Count
from django.urls import reverse
from django.utils import timezone

from comprehension.engine.bitext import Bitext
from comprehension.engine.feedback import Feedback
from comprehension.engine.macaronic import Clue, MacaronicSentence, Piece
from comprehension.models.texts import Sentence
from lms.models import Course, Learner
from lms.models.tracking import Tracked, TrackedQuerySet

LONGEST_WORD = 100


class HitQuerySet(TrackedQuerySet["Hit"]):
    def finished(self) -> Self:
        return self.filter(finished_at__isnull=False)

    def tallies(self) -> dict[int, tuple[int, float]]:
        """By learner: how many HITs they have finished, and their mean points."""
        rows = self.finished().values_list("learner").annotate(Count("pk"), Avg("points"))
        return {learner: (count, points) for learner, count, points in rows}


class Hit(Tracked):
    """One learner's play of one sentence, over several rounds."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="hits")
    sentence = models.ForeignKey(Sentence, on_delete=models.RESTRICT, related_name="hits")
    state = models.JSONField()
    # The sentence's edition whose phrases `state` refers to by number.
    edition = models.PositiveIntegerField(default=0, editable=False)
    rounds_played = models.PositiveSmallIntegerField(default=0)
    points = models.FloatField(default=0)
    started_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True)

    objects = HitQuerySet.as_manager()

    class Meta:
        verbose_name = "HIT"
        indexes = [models.Index(fields=["updated_at"], name="hits_by_change")]
        constraints = [
            models.UniqueConstraint(
                fields=["learner", "sentence"],
                condition=models.Q(finished_at=None),
                name="one_open_hit_per_sentence",
            )
        ]

    def __str__(self) -> str:
        return f"HIT {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("hit", args=[self.learner.course.slug, self.pk])

    @property
    def next_round(self) -> int | None:
        return None if self.finished_at else self.rounds_played + 1

    def macaronic(self) -> MacaronicSentence:
        """A finished HIT stays as it was played. An open one follows the teacher's edits."""
        sentence = self.sentence
        if self.edition == sentence.edition:
            return MacaronicSentence.resume(sentence.bitext, self.state)
        played = MacaronicSentence.resume(Bitext(*sentence.wording_in(self.edition)), self.state)
        return played if self.finished_at else played.carried_to(sentence.bitext)


class Submission(Tracked):
    """One round of a HIT: the sentence as it was shown, and the clues that followed."""

    hit = models.ForeignKey(
        Hit, on_delete=models.CASCADE, related_name="submissions", verbose_name="HIT"
    )
    round = models.PositiveSmallIntegerField()
    shown = models.JSONField()
    revealed = models.JSONField()
    points = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["updated_at"], name="submissions_by_change")]
        constraints = [
            models.UniqueConstraint(fields=["hit", "round"], name="one_submission_per_round")
        ]

    def __str__(self) -> str:
        return f"Submission {self.pk}"

    @property
    def pieces(self) -> list[Piece]:
        return [Piece(*piece) for piece in self.shown]

    @property
    def clues(self) -> list[Clue]:
        return [Clue(*clue) for clue in self.revealed]


class Guess(models.Model):
    """What was in one box. A submission's guesses are stored in displayed order."""

    submission = models.ForeignKey(Submission, on_delete=models.CASCADE, related_name="guesses")
    token = models.PositiveSmallIntegerField()
    foreign = models.TextField()
    reference = models.TextField()
    typed = models.TextField(blank=True)
    normal = models.TextField("normal form")
    feedback = models.CharField(max_length=10, choices=[(f.value, f.title()) for f in Feedback])
    points = models.FloatField()

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "guesses"

    def __str__(self) -> str:
        return f"{self.foreign}: {self.typed}"


class FirstGuess(models.Model):
    """A guess from the HIT in which a learner first met a word. It indexes Guess by word."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="+", db_index=False)
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+", db_index=False)
    hit = models.ForeignKey(Hit, on_delete=models.CASCADE, related_name="+", verbose_name="HIT")
    word = models.CharField(max_length=LONGEST_WORD)
    guess = models.CharField(max_length=LONGEST_WORD)

    class Meta:
        verbose_name_plural = "first guesses"
        indexes = [models.Index(fields=["course", "word", "guess", "learner"], name="by_word")]
        constraints = [
            models.UniqueConstraint(fields=["learner", "word", "guess"], name="one_of_each_guess")
        ]

    def __str__(self) -> str:
        return f"{self.word}: {self.guess}"


class Report(models.Model):
    """A learner's word to the teacher that a translation looks wrong."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="reports")
    sentence = models.ForeignKey(Sentence, on_delete=models.CASCADE, related_name="reports")
    token = models.PositiveSmallIntegerField(null=True, blank=True)  # None: the whole sentence.
    note = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    settled_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return f"Report {self.pk}"
