from functools import cached_property
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Avg, Count
from django.urls import reverse
from django.utils import timezone

from comprehension.engine.bitext import BadSentence, Bitext
from comprehension.engine.macaronic import Clue, MacaronicSentence, Piece
from comprehension.engine.rubric import Feedback
from lms.models import Course, Learner, ModelVersion

MAX_SENTENCE_LENGTH = 1000
LONGEST_WORD = 100


class Text(models.Model):
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="texts")
    title = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def playable_in(self, course: Course) -> Self:
        return self.filter(text__course=course, is_playable=True)


class Sentence(models.Model):
    text = models.ForeignKey(Text, on_delete=models.CASCADE, related_name="sentences")
    foreign = models.CharField(
        max_length=MAX_SENTENCE_LENGTH, help_text="Put spaces around punctuation."
    )
    english = models.CharField(max_length=MAX_SENTENCE_LENGTH)
    links = models.CharField(
        max_length=4 * MAX_SENTENCE_LENGTH,
        blank=True,
        help_text="Pairs such as 2-3: foreign token 2 means English token 3, counting from 0.",
    )
    is_playable = models.BooleanField("playable", default=False, editable=False)

    objects = SentenceQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.foreign

    def clean(self) -> None:
        try:
            self.is_playable = bool(Bitext(self.foreign, self.english, self.links).boxes)
        except BadSentence as problem:
            raise ValidationError(str(problem)) from problem

    @cached_property
    def bitext(self) -> Bitext:
        return Bitext(self.foreign, self.english, self.links)


class HitQuerySet(models.QuerySet["Hit"]):
    def finished(self) -> Self:
        return self.filter(finished_at__isnull=False)

    def tallies(self) -> dict[int, tuple[int, float]]:
        """By learner: how many HITs they have finished, and their mean points."""
        rows = self.finished().values_list("learner").annotate(Count("pk"), Avg("points"))
        return {learner: (count, points) for learner, count, points in rows}


class Hit(models.Model):
    """One learner's play of one sentence, over several rounds."""

    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="hits")
    sentence = models.ForeignKey(Sentence, on_delete=models.RESTRICT, related_name="hits")
    state = models.JSONField()
    rounds_played = models.PositiveSmallIntegerField(default=0)
    points = models.FloatField(default=0)
    started_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True)

    objects = HitQuerySet.as_manager()

    class Meta:
        verbose_name = "HIT"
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
        return MacaronicSentence.resume(self.sentence.bitext, self.state)


class Submission(models.Model):
    """One round of a HIT: the sentence as it was shown, and the clues that followed."""

    hit = models.ForeignKey(
        Hit, on_delete=models.CASCADE, related_name="submissions", verbose_name="HIT"
    )
    round = models.PositiveSmallIntegerField()
    shown = models.JSONField()
    revealed = models.JSONField()
    points = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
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


class Evaluation(models.Model):
    """The paper's tables for one version. It comes later, and the version never changes."""

    version = models.OneToOneField(ModelVersion, primary_key=True, on_delete=models.CASCADE)
    results = models.JSONField()

    def __str__(self) -> str:
        return f"Evaluation of {self.version}"
