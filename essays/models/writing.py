"""Drafts, versions and dates."""

from django.conf import settings
from django.db import models

from essays.models.assignments import Assignment, check_order
from essays.models.essays import Essay
from lms.models import Group, Learner
from lms.models.tracking import Tracked, TrackedQuerySet


class EssayVersion(models.Model):
    """One text that was handed in. An essay sent through the API or the admin has none at first."""

    essay = models.ForeignKey(Essay, on_delete=models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    word_count = models.PositiveIntegerField()
    file_name = models.CharField(max_length=255, blank=True)
    file = models.BinaryField(default=b"")
    handed_in_at = models.DateTimeField()
    stored_at = models.DateTimeField(auto_now_add=True)
    stored_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["essay", "number"], name="one_essay_version_per_number")
        ]

    def __str__(self) -> str:
        return f"Version {self.number} of essay {self.essay_id}"


class Draft(models.Model):
    """Writing that is not handed in. Of two that clash, one is set aside for the learner."""

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="drafts")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="essay_drafts")
    text = models.TextField(blank=True)
    is_set_aside = models.BooleanField(default=False)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-saved_at", "-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "learner"],
                condition=models.Q(is_set_aside=False),
                name="one_current_draft",
            )
        ]

    def __str__(self) -> str:
        return f"Draft {self.pk}"


class Upload(models.Model):
    """A learner's file, while they check the text that was read from it."""

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="uploads")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="essay_uploads")
    text = models.TextField()
    file_name = models.CharField(max_length=255)
    file = models.BinaryField()

    def __str__(self) -> str:
        return self.file_name


class GroupDates(Tracked):
    """A date that is left blank is the assignment's own."""

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="group_dates")
    group = models.ForeignKey(Group, on_delete=models.CASCADE, related_name="essay_dates")
    opens_at = models.DateTimeField("opens", null=True, blank=True)
    due_at = models.DateTimeField("due", null=True, blank=True)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "group dates"
        constraints = [
            models.UniqueConstraint(fields=["assignment", "group"], name="one_set_of_group_dates")
        ]

    def __str__(self) -> str:
        return f"Dates of {self.group}"

    def clean(self) -> None:
        usual = self.assignment
        check_order(self.opens_at or usual.opens_at, self.due_at or usual.due_at)


class Extension(Tracked):
    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="extensions")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="extensions")
    due_at = models.DateTimeField("due")

    objects = TrackedQuerySet.as_manager()

    class Meta:
        base_manager_name = "objects"  # A merge of learners moves extensions through it.
        constraints = [
            models.UniqueConstraint(fields=["assignment", "learner"], name="one_extension_each")
        ]

    def __str__(self) -> str:
        return f"Extension for {self.learner}"
