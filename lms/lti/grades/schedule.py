"""When grades are tried, and tried again."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from lms import jobs
from lms.lti.grades import outbox
from lms.lti.grades.registration import SEND_JOB
from lms.lti.models.grades import Column, Grade, Outage
from lms.lti.platforms.calls import PassingFault
from lms.models import Course, Job

# Long enough for an LMS to finish with a request that we gave up on.
FIRST_WAIT = timedelta(seconds=30)
LONGEST_WAIT = timedelta(minutes=30)
LONGEST_PAUSE = timedelta(minutes=10)
_HEAD_START = timedelta(seconds=20)  # Longer than the time between two sweeps.


def next_try(
    faults: int, first: timedelta = FIRST_WAIT, longest: timedelta = LONGEST_WAIT
) -> datetime:
    return timezone.now() + min(first * (1 << min(faults - 1, 20)), longest)


def due_columns() -> QuerySet[Column]:
    return Column.objects.live().filter(check_at__lte=timezone.now())


def due_grades() -> QuerySet[Grade]:
    now = timezone.now()
    paused = Outage.objects.filter(retry_at__gt=now).values("platform")
    columns = Column.objects.live().filter(problem="")
    return Grade.objects.filter(
        state__in=Grade.UNDER_WAY,
        due_at__lte=now,
        column__in=columns.exclude(context__deployment__platform__in=paused),
    )


@transaction.atomic
def pause(column: Column, fault: PassingFault) -> None:
    """Leave the LMS alone for a while. Then its other columns go first, in case it is this one."""
    outage, _ = Outage.objects.select_for_update().get_or_create(
        platform=column.context.platform, defaults={"retry_at": timezone.now()}
    )
    outage.faults, outage.cause = outage.faults + 1, str(fault)
    outage.retry_at = next_try(outage.faults, longest=LONGEST_PAUSE)
    outage.is_requested = bool(fault.retry_after)
    if fault.retry_after:
        outage.retry_at = max(outage.retry_at, timezone.now() + fault.retry_after)
    outage.save()
    list(Column.objects.select_for_update(no_key=True).filter(pk=column.pk).values_list("pk"))
    later = outage.retry_at + _HEAD_START
    column.grades.filter(state=Grade.State.WAITING, due_at__lt=later).update(due_at=later)


def resume(column: Column) -> None:
    """The LMS has answered. A pause that another worker has begun since then stands."""
    Outage.objects.filter(platform=column.context.platform, retry_at__lte=timezone.now()).delete()


def sweep() -> None:
    _match_newcomers()
    courses = {
        *due_grades().values_list("column__context__course", flat=True).distinct(),
        *due_columns().values_list("context__course", flat=True),
    }
    busy = Job.objects.filter(kind=SEND_JOB, state__in=Job.ACTIVE, course__isnull=False)
    for course in Course.objects.filter(pk__in=courses).exclude(pk__in=busy.values("course")):
        jobs.enqueue_unless_failing(SEND_JOB, course)


def _match_newcomers() -> None:
    """A launch, a roster or a teacher may since have given a learner their account in the LMS."""
    matched = Grade.objects.filter(
        state=Grade.State.UNMATCHED,
        learner__user__lti_person__platform=F("column__context__deployment__platform"),
        column__in=Column.objects.live(),
    )
    learners = defaultdict(list)
    for column, learner in matched.values_list("column", "learner"):
        learners[column].append(learner)
    for found in Column.objects.filter(pk__in=learners):
        outbox.refresh(found, learners[found.pk])
