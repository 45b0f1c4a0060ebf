"""The job that empties a course's outbox, a few seconds at a time so that courses take turns."""

import time
from collections.abc import Callable
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils import timezone

from lms import jobs
from lms.lti.grades import outbox, schedule
from lms.lti.grades.delivery import deliver
from lms.lti.grades.registration import SEND_JOB
from lms.lti.models.grades import Column, Grade
from lms.lti.platforms.calls import PassingFault, Refusal
from lms.models import Job

SECONDS_A_TURN = 10
_AT_ONCE = 50
# Moodle answers 500 for a single grade that it cannot save. Only a run of them is an outage.
_ERRORS_IN_AN_OUTAGE = 3


def send_grades(job: Job, report: jobs.Report) -> Callable[[], None]:
    """Each reply is recorded as it comes, since a grade cannot be taken back if the job fails."""
    for column in schedule.due_columns().filter(context__course=job.course):
        outbox.check(column)
    turn = _Turn(report)
    while not turn.is_over and (due := _due(job).order_by("faults", "due_at", "pk")[:_AT_ONCE]):
        for grade in due:
            # After any trouble, what is due must be worked out again.
            if not turn.send(grade) or turn.is_over:
                break

    def store() -> None:
        # The outbox is the record. These would pile up by the hour.
        job.owner.jobs.filter(kind=SEND_JOB, state=Job.State.SUCCEEDED, pk__lt=job.pk).delete()
        if _due(job).exists():
            jobs.enqueue(SEND_JOB, job.owner)

    return store


def _due(job: Job) -> QuerySet[Grade]:
    own = schedule.due_grades().filter(column__context__course=job.course)
    return own.select_related("column__context__deployment__platform")


class _Turn:
    def __init__(self, report: jobs.Report) -> None:
        self.report, self.errors, self.is_over = report, 0, False
        self.end = time.monotonic() + SECONDS_A_TURN

    def send(self, grade: Grade) -> bool:
        self.report("Sending grades", 0)
        try:
            deliver(grade)
        except Refusal as refusal:
            later = timezone.now() + schedule.LONGEST_PAUSE
            Column.objects.filter(pk=grade.column_id).update(problem=str(refusal), check_at=later)
        except PassingFault as fault:
            self.errors += 1
            is_plain = fault.status == HTTPStatus.INTERNAL_SERVER_ERROR and not fault.retry_after
            if not is_plain or self.errors >= _ERRORS_IN_AN_OUTAGE:
                schedule.pause(grade.column, fault)
        else:
            self.errors = 0
            schedule.resume(grade.column)
            return True
        finally:
            self.is_over = time.monotonic() > self.end
        return False
