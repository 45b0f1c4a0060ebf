"""Takes one grade to the LMS. Wherever this is cut off, the row says enough to carry on."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from lms.lti.grades import line_items, schedule, scores
from lms.lti.models.grades import Column, Grade
from lms.lti.platforms.calls import NotAllowed, NoToken, PassingFault, Refusal

# Longer than its calls can take. After it, a grade that is being sent is taken for abandoned.
LEASE = timedelta(minutes=2)
_TICK = timedelta(seconds=1)  # Moodle compares whole seconds.
_CLOCKS = (
    "The LMS takes this grade for older than the one it has. If that lasts, its clock or "
    "Lingauge's is wrong."
)
_State = Grade.State


def deliver(due: Grade) -> None:
    """Raises a `PassingFault`, or a `Refusal` that concerns the whole column."""
    if not due.column.context.deployment.is_enabled:
        raise NotAllowed("Lingauge's administrator has switched off this part of the LMS.")
    if Column.objects.filter(pk=due.column_id, is_located=False).exists():
        line_items.locate(due.column)
    if (grade := _claim(due.pk)) is None:
        return
    column, subject = grade.column, grade.person.subject if grade.person else ""
    try:
        if grade.in_doubt and scores.repeats_do_harm(column):
            _learn_what_arrived(column, grade, subject)
        scores.post(column, grade, subject)
    except PassingFault as fault:
        with _outcome(grade) as row:
            _back_off(row, str(fault), schedule.FIRST_WAIT)
        raise
    except Refusal as refusal:
        _refused(grade, refusal)
    else:
        with _outcome(grade) as row:
            row.held, row.in_doubt, row.sent_at = grade.content, False, timezone.now()
            row.has_attempt |= bool(grade.result)
            row.last_comment = grade.comment or row.last_comment
            row.state = _State.SENT if row.is_settled else _State.WAITING
            row.faults, row.cause = 0, ""


@transaction.atomic
def _claim(grade_id: int) -> Grade | None:
    """The grade as it is to be sent. Its `in_doubt` is about earlier messages."""
    now = timezone.now()
    due = Grade.objects.filter(pk=grade_id, state__in=Grade.UNDER_WAY, due_at__lte=now)
    if (grade := due.select_for_update(no_key=True).first()) is None:
        return None
    # Read after the lock, so that it is the line item that the row's record is about.
    columns = Column.objects.select_related("context__deployment__platform")
    grade.column = columns.get(pk=grade.column_id)
    if not grade.column.is_located:
        return None
    # Each message is later than the last, even if our clock is set back. So an LMS refuses one
    # that was held up on the way, or that comes from a worker which was given up for dead.
    grade.stamp = max(now, grade.stamp + _TICK) if grade.stamp else now
    due.update(state=_State.SENDING, stamp=grade.stamp, in_doubt=True, due_at=now + LEASE)
    return grade


def _learn_what_arrived(column: Column, grade: Grade, subject: str) -> None:
    record = scores.look_up(column, subject)
    # With no way to know, better an attempt that is missing than one that is doubled.
    grade.has_attempt |= record is None or record.get("resultScore") is not None
    if record and isinstance(comment := record.get("comment"), str):
        grade.last_comment = comment.replace("\0", "")
    # Stored now, since the message that follows may wipe this evidence.
    _still_mine(grade).update(has_attempt=grade.has_attempt, last_comment=grade.last_comment)


def _refused(grade: Grade, refusal: Refusal) -> None:
    is_gone = refusal.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    if refusal.status or isinstance(refusal, NoToken | NotAllowed):  # It certainly had no effect.
        _still_mine(grade).update(in_doubt=grade.in_doubt)
    try:
        if scores.is_about_access(refusal):
            raise refusal
        if is_gone and _still_mine(grade).exists() and line_items.replace(grade.column):
            return
    except (Refusal, PassingFault):
        _still_mine(grade).update(state=_State.WAITING, due_at=timezone.now())
        raise
    with _outcome(grade) as row:
        if scores.is_about_time(refusal):
            _back_off(row, _CLOCKS, _TICK)
        elif row.content == grade.content:
            row.state, row.cause = _State.REFUSED, scores.explain(refusal)


def _back_off(row: Grade, cause: str, first_wait: timedelta) -> None:
    row.faults, row.cause = row.faults + 1, cause
    row.due_at = schedule.next_try(row.faults, first_wait)


@contextmanager
def _outcome(grade: Grade) -> Iterator[Grade]:
    """The row as it is now, back in the queue. It is saved unless someone has taken it over."""
    with transaction.atomic():
        row = _still_mine(grade).select_for_update(no_key=True).first()
        if row:
            row.state, row.due_at = _State.WAITING, timezone.now()
        yield row or grade
        if row:
            if row.state == _State.WAITING and row.is_settled and row.content != grade.content:
                row.state = _State.SENT  # It was changed back meanwhile.
            row.save()


def _still_mine(grade: Grade) -> QuerySet[Grade]:
    return Grade.objects.filter(pk=grade.pk, state=_State.SENDING, stamp=grade.stamp)
