from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from essays.engine.parsing import why_too_long
from essays.models.assignments import ENGLISH, Assignment
from language.lexicon import words_in
from lms.models import Learner


def validate_text(text: str) -> None:
    if problem := why_too_long(text):
        raise ValidationError(problem)
    if not words_in(text):
        raise ValidationError("The essay has no words.")


class EssayQuerySet(models.QuerySet["Essay"]):
    def with_results(self) -> Self:
        related = self.select_related("learner", "mark", "score__version", "appraisal")
        return related.defer(
            *(f"score__version__{name}" for name in ("findings", "metrics", "resources"))
        )

    def in_english(self) -> Self:
        """The only essays that the models read, score or learn from."""
        return self.filter(assignment__language__regex=ENGLISH)

    def held(self) -> set[int]:
        """The IDs of those still there and in English, which stay so until the transaction ends."""
        rows = self.in_english().select_related("assignment").only("assignment__language")
        return {essay.pk for essay in rows.select_for_update(no_key=True).order_by("pk")}


class Essay(models.Model):
    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="essays")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="essays")
    text = models.TextField(validators=[validate_text])
    word_count = models.PositiveIntegerField("words", editable=False, default=0)
    # Counts up when the text is replaced, so that work on an earlier text can be told apart.
    version = models.PositiveIntegerField(default=1, editable=False)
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
