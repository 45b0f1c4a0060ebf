"""The outbox: what each gradebook should hold, beside what it is known to hold."""

from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from lms.lti.models.launches import Context, Person
from lms.lti.models.links import Link
from lms.lti.models.platforms import LONGEST_URL, Platform
from lms.models import Learner
from lms.results import Result, ResultSource, source_of


class ColumnQuerySet(models.QuerySet["Column"]):
    def linked(self) -> Self:
        same = {name: OuterRef(name) for name in ("context", "kind", "activity_id")}
        return self.filter(Exists(Link.objects.filter(**same)))

    def live(self) -> Self:
        return self.linked().filter(context__course__archived_at=None)


class Column(models.Model):
    """An activity's one place in a gradebook, however many links open it."""

    context = models.ForeignKey(Context, on_delete=models.CASCADE, related_name="columns")
    kind = models.CharField(max_length=20)
    activity_id = models.PositiveBigIntegerField()
    choice = models.JSONField(default=dict)  # A `lms.results.Choice`.
    url = models.URLField("line item", max_length=LONGEST_URL, blank=True)  # Found when needed.
    is_located = models.BooleanField(default=False)  # Until then, `url` is only a wish.
    # From the latest launch of one of its links. In Open edX each link has a list of its own.
    resource_link = models.CharField(max_length=255, blank=True)
    list_url = models.URLField(max_length=LONGEST_URL, blank=True)
    # Why none of its grades can go. The next check tries again.
    problem = models.TextField(blank=True)
    check_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = ColumnQuerySet.as_manager()

    class Meta:
        verbose_name = "gradebook column"
        constraints = [
            models.UniqueConstraint(
                fields=["context", "kind", "activity_id"], name="one_column_per_activity"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.activity_id}"

    def get_absolute_url(self) -> str:
        return reverse("lti-column", args=[self.context.course.slug, self.pk])

    @property
    def links(self) -> models.QuerySet[Link]:
        same = Link.objects.filter(context=self.context_id, kind=self.kind)
        return same.filter(activity_id=self.activity_id).order_by("pk")

    def source(self) -> ResultSource | None:
        return source_of(self.context.course, self.kind, self.activity_id, self.choice)


class Grade(models.Model):
    """One cell of a gradebook. It holds only the newest result, so no older one can follow it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        SENT = "sent"
        REFUSED = "refused"
        UNMATCHED = "unmatched"  # The learner has no account in this LMS.

    UNDER_WAY = (State.WAITING, State.SENDING)

    column = models.ForeignKey(Column, on_delete=models.CASCADE, related_name="grades")
    learner = models.ForeignKey(Learner, on_delete=models.CASCADE, related_name="+")
    # Whose cell it is. After a merge the learner may have another, and this one is then cleared.
    person = models.ForeignKey(Person, null=True, on_delete=models.CASCADE, related_name="+")

    # What the cell should hold: a `Result`, or no score for nothing.
    score = models.FloatField(null=True)
    maximum = models.FloatField(null=True)
    comment = models.TextField(blank=True)
    submitted_at = models.DateTimeField(null=True)
    shown = models.CharField("mark", max_length=50, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField("next try", default=timezone.now)
    faults = models.PositiveIntegerField("failed tries", default=0)
    cause = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    # What the LMS has been told.
    stamp = models.DateTimeField("latest timestamp", null=True)
    held = models.JSONField(default=list)  # The last `content` that it confirmed.
    in_doubt = models.BooleanField(default=False)  # It may have taken a message since.
    has_attempt = models.BooleanField(default=False)
    last_comment = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"], name="grades_due")]
        constraints = [
            models.UniqueConstraint(fields=["column", "person"], name="one_grade_per_cell")
        ]

    def __str__(self) -> str:
        return f"Grade {self.pk}"

    @property
    def result(self) -> Result | None:
        fields = [getattr(self, name) for name in Result._fields]
        return None if self.score is None else Result(*fields)

    @result.setter
    def result(self, result: Result | None) -> None:
        for name, value in zip(Result._fields, result or (None, None, "", None, ""), strict=True):
            setattr(self, name, value)

    @property
    def content(self) -> list[Any]:
        return [] if self.score is None else [self.score, self.maximum, self.comment]

    @property
    def is_settled(self) -> bool:
        return self.held == self.content and not self.in_doubt


class Outage(models.Model):
    """An LMS that is not answering. Its courses wait together, instead of each in turn."""

    platform = models.OneToOneField(Platform, primary_key=True, on_delete=models.CASCADE)
    faults = models.PositiveIntegerField(default=0)
    cause = models.TextField()
    retry_at = models.DateTimeField()
    is_requested = models.BooleanField(default=False)  # By Retry-After, which nobody may cut short.

    def __str__(self) -> str:
        return self.cause
