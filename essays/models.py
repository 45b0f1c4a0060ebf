import math
from typing import Self

from django.conf import settings
from django.contrib.contenttypes.fields import GenericRelation
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from essays.engine.parsing import why_too_long
from language.lexicon import words_in
from lms.models import Course, Learner, ModelVersion, Predictor


def validate_text(text: str) -> None:
    if problem := why_too_long(text):
        raise ValidationError(problem)
    if not words_in(text):
        raise ValidationError("The essay has no words.")


class Scale(models.Model):
    """A range of marks. All essays on it share one model, whatever their course."""

    slug = models.SlugField(unique=True, help_text="Names the scale in commands and the API.")
    title = models.CharField(max_length=200)
    minimum = models.FloatField()
    maximum = models.FloatField()
    step = models.FloatField(default=1)
    courses = models.ManyToManyField(
        Course, related_name="scales", help_text="The courses that may set assignments on it."
    )
    predictors = GenericRelation(Predictor)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if None in (self.minimum, self.maximum, self.step):
            return
        if not self.minimum < self.maximum:
            raise ValidationError({"maximum": "The maximum must be above the minimum."})
        if not 0 < self.step <= self.maximum - self.minimum or not self.allows(self.maximum):
            raise ValidationError(
                {"step": "Whole steps must lead from the minimum to the maximum."}
            )
        marks = Mark.objects.filter(essay__assignment__scale=self.pk or 0)
        if strays := [v for v in marks.values_list("value", flat=True) if not self.allows(v)]:
            raise ValidationError(f"The mark {strays[0]:g} has been given, and would not fit.")

    def allows(self, mark: float) -> bool:
        steps = (mark - self.minimum) / self.step
        in_range = self.minimum <= mark <= self.maximum and math.isfinite(steps)
        return in_range and abs(steps - round(steps)) < 1e-6

    def check_mark(self, mark: float, field: str) -> float:
        """The mark exactly on its step, so that equal marks compare equal."""
        if not self.allows(mark):
            span = f"from {self.minimum:g} to {self.maximum:g}, in steps of {self.step:g}"
            raise ValidationError({field: f"Marks on this scale run {span}."})
        exact = round(self.minimum + round((mark - self.minimum) / self.step) * self.step, 9)
        return min(max(exact, self.minimum), self.maximum)


class Assignment(models.Model):
    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="assignments")
    slug = models.SlugField()
    title = models.CharField(max_length=200)
    prompt = models.TextField(blank=True)
    scale = models.ForeignKey(Scale, on_delete=models.PROTECT, related_name="assignments")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["course", "slug"], name="one_assignment_per_slug")
        ]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if self.scale_id and self.course_id and self.course not in self.scale.courses.all():
            raise ValidationError({"scale": "Share this scale with the course first."})


class EssayQuerySet(models.QuerySet["Essay"]):
    def with_results(self) -> Self:
        related = self.select_related("learner", "mark", "score__version")
        return related.defer("score__version__findings")


class Essay(models.Model):
    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="essays")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="essays")
    text = models.TextField(validators=[validate_text])
    word_count = models.PositiveIntegerField("words", editable=False, default=0)
    created_at = models.DateTimeField("handed in", auto_now_add=True)

    objects = EssayQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "learner"],
                name="one_essay_per_learner",
                violation_error_message="This learner has already handed in this assignment.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.assignment} by {self.learner}"

    def get_absolute_url(self) -> str:
        return reverse("essay", args=[self.assignment.course.slug, self.pk])

    def clean(self) -> None:
        self.word_count = len(words_in(self.text))
        complete = self.assignment_id and self.learner_id
        if complete and self.learner.course_id != self.assignment.course_id:
            raise ValidationError({"learner": "They are not in the assignment's course."})

    @property
    def mark_value(self) -> float | None:
        return self.mark.value if hasattr(self, "mark") else None

    @property
    def score_value(self) -> float | None:
        return self.score.value if hasattr(self, "score") else None

    @property
    def model_version(self) -> int | None:
        return self.score.version.number if hasattr(self, "score") else None

    @property
    def mark_or_score(self) -> float | None:
        """What it is ranked by: the teacher's mark, or failing that the model's score."""
        return self.score_value if self.mark_value is None else self.mark_value


class Mark(models.Model):
    """A teacher's mark. Only these are training labels, and one always beats a score."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    value = models.FloatField()
    marked_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    marked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"{self.value:g}"


class Score(models.Model):
    """A model's estimate. For an essay that it learned from, this is the held-out estimate."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    version = models.ForeignKey(ModelVersion, on_delete=models.CASCADE, related_name="+")
    value = models.FloatField()

    def __str__(self) -> str:
        return f"{self.value:.1f}"


class StoredAnalysis(models.Model):
    """An essay's parse, kept so that it is made once."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    key = models.CharField(max_length=64)
    data = models.BinaryField()

    class Meta:
        verbose_name_plural = "stored analyses"

    def __str__(self) -> str:
        return f"Analysis of essay {self.pk}"
