from collections.abc import Mapping
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from essays.engine.size import why_too_long
from essays.models.assignments import ENGLISH, Assignment
from language.lexicon import has_words, words_in
from lms.models import Learner
from lms.models.tracking import Tracked, TrackedQuerySet


def validate_text(text: str) -> None:
    if problem := why_too_long(text):
        raise ValidationError(problem)
    if not has_words(text):
        raise ValidationError("The essay has no words.")


class EssayQuerySet(TrackedQuerySet["Essay"]):
    def with_results(self) -> Self:
        related = self.select_related("learner", "mark", "score__version", "appraisal")
        return related.defer(
            *(f"score__version__{name}" for name in ("findings", "metrics", "resources"))
        )

    def in_english(self) -> Self:
        """The only essays that the models read, score or learn from."""
        return self.filter(assignment__language__regex=ENGLISH)

    def marked(self) -> Self:
        """Those with a teacher's mark or a released one. Their text can no longer be replaced."""
        return self.filter(models.Q(mark__isnull=False) | models.Q(release__isnull=False))

    def held(self, versions: Mapping[int, int]) -> set[int]:
        """The IDs of those still in English and at these versions, until the transaction ends."""
        self.lock()
        rows = self.in_english().values_list("pk", "version")
        return {pk for pk, version in rows if version == versions.get(pk)}

    def lock(self) -> None:
        """Make their other writers wait. Always in one order, so that two cannot deadlock."""
        rows = Essay.objects.filter(pk__in=self.values("pk")).order_by("pk")
        list(rows.select_for_update(no_key=True).values_list("pk"))

    def touch(self) -> int:
        with transaction.atomic(savepoint=False):
            self.lock()  # An update locks in any order, and reads the clock before it waits.
            return super().touch()


class Essay(Tracked):
    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="essays")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="essays")
    text = models.TextField(validators=[validate_text])
    word_count = models.PositiveIntegerField("words", editable=False, default=0)
    # Counts up when the text is replaced, so that work on an earlier text can be told apart.
    version = models.PositiveIntegerField(default=1, editable=False)
    created_at = models.DateTimeField("first handed in", auto_now_add=True)
    handed_in_at = models.DateTimeField("handed in", default=timezone.now, editable=False)
    # `essays.writing.dates` keeps it in step with the dates.
    is_late = models.BooleanField("late", default=False, editable=False)
    # What an import said. None leaves it to the dates.
    reported_late = models.BooleanField(null=True, editable=False)

    objects = EssayQuerySet.as_manager()

    class Meta:
        base_manager_name = "objects"  # A merge of learners moves essays through it.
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
