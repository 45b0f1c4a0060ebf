"""The teacher's choice of what an activity sends, and what a new link to it asks for."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lms import jobs
from lms.lti.grades import outbox
from lms.lti.grades.line_items import describe
from lms.lti.grades.registration import SEND_JOB
from lms.lti.models.grades import Column, Grade, Outage
from lms.lti.models.launches import Context
from lms.lti.models.links import Link
from lms.results import Choice


@transaction.atomic
def choose(column: Column, choice: Choice) -> None:
    _check_live(column)
    if Column.objects.filter(pk=column.pk).exclude(choice=choice).update(choice=choice):
        column.choice = choice
        if outbox.refresh(column, afresh=True):
            jobs.enqueue(SEND_JOB, column.context.course)


@transaction.atomic
def use_column_of(column: Column, link: Link) -> None:
    """For an activity to which the LMS gave several columns."""
    _check_live(column)
    if not link.line_item_url:
        raise ValidationError("That link has no column of its own.")
    if link.line_item_url != column.url:
        outbox.move(column, link.line_item_url)
        jobs.enqueue(SEND_JOB, column.context.course)


@transaction.atomic
def send_again(column: Column, grade: Grade | None = None) -> int:
    """One grade, or all that failed. The teacher may know that the LMS is back."""
    _check_live(column)
    Outage.objects.filter(platform=column.context.platform, is_requested=False).update(
        retry_at=timezone.now()
    )
    return outbox.resend(column, column.grades.filter(pk=grade.pk) if grade else failed(column))


def failed(column: Column) -> QuerySet[Grade]:
    """With those that wait behind a failure."""
    unsent = column.grades.filter(state__in=[Grade.State.WAITING, Grade.State.REFUSED])
    is_held_up = column.problem or Outage.objects.filter(platform=column.context.platform).exists()
    return unsent if is_held_up or unsent.exclude(cause="").exists() else unsent.none()


def line_item_for(context: Context, kind: str, activity_id: int) -> dict[str, object] | None:
    """What a deep link asks for. None if it is not graded, or an earlier link has its column."""
    activity = {"context": context, "kind": kind, "activity_id": activity_id}
    column = Column.objects.filter(**activity).first() or Column(**activity)
    source = column.source()
    if source is None or source.maximum is None or column.links.exists():
        return None
    return describe(column, source)


def copy_choices(source: Link, copy: Link) -> None:
    """A copy keeps the goal or the numbers, and never a line item or a grade."""
    original = source.context.columns.filter(kind=source.kind, activity_id=source.activity_id)
    if choice := original.values_list("choice", flat=True).first():
        copy.context.columns.get_or_create(
            kind=copy.kind, activity_id=copy.activity_id, defaults={"choice": choice}
        )


def _check_live(column: Column) -> None:
    if not Column.objects.live().contains(column):
        raise ValidationError("This course is archived, or its link is gone, so it sends nothing.")
