"""The job that empties a course's outbox, a few seconds at a time so that courses take turns."""

import time
from collections.abc import Callable
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils import timezone

from lms import jobs
from lms.lti.grades import line_items, outbox, schedule
from lms.lti.grades.delivery import deliver
from lms.lti.grades.registration import SEND_JOB
from lms.lti.models.grades import Column, Grade, Outage
from lms.lti.platforms.calls import PassingFault, Refusal
from lms.models import Job

SECONDS_A_TURN = 10
# Moodle answers 500 for a single grade that it cannot save. Only a run of them is an outage.
_ERRORS_IN_AN_OUTAGE = 3


def send_grades(job: Job, report: jobs.Report) -> Callable[[], None]:
    """Each reply is recorded as it comes, since a grade cannot be taken back if the job fails."""
    for column in schedule.due_columns().filter(context__course=job.course):
        outbox.check(column)
    end, errors = time.monotonic() + SECONDS_A_TURN, 0
    while due := _due(job).order_by("faults", "due_at", "pk").values_list("pk", "column").first():
        report("Sending grades", 0)
        errors = _send(*due, errors)
        if time.monotonic() > end:
            break

    def store() -> None:
        # The outbox is the record. These would pile up by the hour.
        job.owner.jobs.filter(kind=SEND_JOB, state=Job.State.SUCCEEDED, pk__lt=job.pk).delete()
        if _due(job).exists():
            jobs.enqueue(SEND_JOB, job.owner)

    return store


def _due(job: Job) -> QuerySet[Grade]:
    return schedule.due_grades().filter(column__context__course=job.course)


def _send(grade_id: int, column_id: int, errors: int) -> int:
    """Takes and gives the number of server errors in a row."""
    found = Column.objects.filter(pk=column_id)
    if (column := found.select_related("context__deployment__platform").first()) is None:
        return errors
    try:
        if not column.url:
            line_items.locate(column)
        deliver(grade_id)
    except Refusal as refusal:
        found.update(problem=str(refusal), check_at=timezone.now() + schedule.LONGEST_PAUSE)
    except PassingFault as fault:
        may_be_one_grade = (
            fault.status == HTTPStatus.INTERNAL_SERVER_ERROR and not fault.retry_after
        )
        if not may_be_one_grade or errors + 1 >= _ERRORS_IN_AN_OUTAGE:
            schedule.pause(column, fault)
        return errors + 1
    else:
        Outage.objects.filter(
            platform=column.context.platform, retry_at__lte=timezone.now()
        ).delete()
    return 0
