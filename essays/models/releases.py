from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import models

from essays.models.assignments import Assignment
from essays.models.essays import Essay
from essays.models.parts import EssayPart
from lms.models import Learner
from lms.models.tracking import Tracked, TrackedQuerySet


class Release(EssayPart):
    """What the learner and the gradebook were told. It is a copy, so retraining cannot move it."""

    essay = models.OneToOneField(Essay, primary_key=True, on_delete=models.CASCADE)
    value = models.FloatField()
    criteria = models.JSONField(default=dict)
    comment = models.TextField(blank=True)
    # The number of the model version whose score the teacher accepted. None: their own mark.
    model_version = models.PositiveIntegerField(null=True)
    released_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    released_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Release of essay {self.pk}"

    @classmethod
    @contextmanager
    def changing(cls, essay_ids: Collection[int]) -> Iterator[None]:
        with super().changing(essay_ids):
            yield
            released = cls.objects.filter(pk__in=essay_ids)
            GradebookEntry.objects.bulk_create(
                [
                    GradebookEntry(release_id=pk, assignment_id=assignment, learner_id=learner)
                    for pk, assignment, learner in released.values_list(
                        "pk", "essay__assignment", "essay__learner"
                    )
                ],
                update_conflicts=True,
                unique_fields=["assignment", "learner"],
                update_fields=["release", "updated_at"],
            )


class GradebookEntry(Tracked):
    """A learner's place in an assignment's column, from their first release on.

    It outlives the release and the essay, so that a gradebook can learn of a withdrawal.
    """

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="+")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+")
    release = models.ForeignKey(Release, null=True, on_delete=models.SET_NULL, related_name="+")

    objects = TrackedQuerySet.as_manager()

    class Meta:
        base_manager_name = "objects"  # `SET_NULL` and a merge of learners write through it.
        verbose_name_plural = "gradebook entries"
        constraints = [
            models.UniqueConstraint(fields=["assignment", "learner"], name="one_gradebook_entry")
        ]

    def __str__(self) -> str:
        return f"Gradebook entry {self.pk}"
