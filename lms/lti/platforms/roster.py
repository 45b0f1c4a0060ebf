"""Keeps a course's people in step with its LMS. The newest job is the record of how that went."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from lms import jobs
from lms.jobs import Report, Undone
from lms.locks import lock_course
from lms.lti.launching import members
from lms.lti.launching.members import Member
from lms.lti.launching.roles import Role
from lms.lti.models.launches import Context
from lms.lti.models.platforms import Platform
from lms.lti.platforms import roster_pages
from lms.lti.platforms.calls import CallFailed, NotAllowed, PassingFault
from lms.lti.platforms.registration import ROSTER_JOB
from lms.models import Job

EVERY = timedelta(days=1)
AFTER_A_LAUNCH = timedelta(minutes=15)
AFTER_AN_OUTAGE = timedelta(hours=1)
_KEPT_FOR = timedelta(days=30)


def syncable() -> QuerySet[Context]:
    return Context.objects.exclude(roster_url="").filter(
        deployment__platform__in=Platform.objects.in_use(),
        deployment__is_enabled=True,
        course__archived_at=None,
    )


def request_sync(context: Context) -> None:
    """After an instructor's launch: queue a sync, unless there has just been one."""
    if _not_synced_for(AFTER_A_LAUNCH, _asked_to_wait()).contains(context):
        jobs.enqueue(ROSTER_JOB, context.course)


def sync_now(context: Context, by: User) -> Job:
    if not syncable().contains(context):
        raise ValidationError("The LMS does not share this course's class list at present.")
    return jobs.enqueue(ROSTER_JOB, context.course, by=by)


def sweep() -> None:
    """Queues the daily syncs one at a time, so that a grade never waits behind all of them."""
    if Job.objects.filter(kind=ROSTER_JOB, state__in=Job.ACTIVE).exists():
        return
    due = _not_synced_for(AFTER_AN_OUTAGE, _asked_to_wait() | _settled_today())
    if context := due.order_by("?").first():
        jobs.enqueue(ROSTER_JOB, context.course)


def delete_old_jobs() -> None:
    Job.objects.filter(kind=ROSTER_JOB, finished_at__lt=timezone.now() - _KEPT_FOR).delete()


def sync(job: Job, report: Report) -> Callable[[], Undone | None]:
    context = syncable().filter(course=job.course_id).first()
    if context is None:
        raise ValidationError("The course no longer takes its class list from an LMS.")
    read_at, failure = timezone.now(), None
    listed: dict[str, Member] = {}
    try:
        for number, page in enumerate(roster_pages.pages(context), 1):
            for member in page:  # Someone may be listed again for an enrolment that has ended.
                if member.role != Role.NONE or member.subject not in listed:
                    listed[member.subject] = member
            report("Reading the class list", number / (number + 5))  # No LMS says how many remain.
    except CallFailed as error:
        failure = error
    return partial(_store, job, context, listed, read_at, failure)


def _store(
    job: Job,
    context: Context,
    listed: dict[str, Member],
    read_at: datetime,
    failure: CallFailed | None,
) -> Undone | None:
    lock_course(context.course)
    if not syncable().filter(course=job.course_id).contains(context):
        return Undone("The course's connection changed while its class list was being read.")
    if context.platform.is_moodle:
        listed = _without_non_editing_teachers(context, listed)
    members.admit(context, listed.values(), read_at=read_at)
    row = Job.objects.filter(pk=job.pk)
    if isinstance(failure, PassingFault | NotAllowed):  # Staff may soon allow the host.
        wait = getattr(failure, "retry_after", None) or timedelta()
        row.update(result={"not_before": int((timezone.now() + wait).timestamp())})
    if failure:
        return Undone(f"{failure} Nobody was taken out for being missing from the list.")
    absent = members.dismiss_absent(context, listed, read_at=read_at)
    roles = Counter(member.role for member in listed.values())
    counts = {"learners": roles[Role.LEARNER], "instructors": roles[Role.INSTRUCTOR]}
    row.update(result=counts | {"absent": absent})
    return None


def _without_non_editing_teachers(context: Context, listed: dict[str, Member]) -> dict[str, Member]:
    """Moodle's launch calls them instructors and its roster learners, by two capabilities.

    So they count as unlisted: they teach until their visit ends, and never join the class.
    """
    launched = context.memberships.filter(launched_as=Role.INSTRUCTOR)
    teachers = set(launched.values_list("person__subject", flat=True))
    return {
        subject: member
        for subject, member in listed.items()
        if not (subject in teachers and member.role == Role.LEARNER)
    }


def _not_synced_for(time: timedelta, nor: Q) -> QuerySet[Context]:
    recent = Q(state__in=Job.ACTIVE) | Q(finished_at__gt=timezone.now() - time)
    own = Job.objects.filter(recent | nor, kind=ROSTER_JOB, course=OuterRef("course"))
    return syncable().exclude(Exists(own))


def _asked_to_wait() -> Q:
    return Q(result__not_before__gt=int(timezone.now().timestamp()))


def _settled_today() -> Q:
    """It worked, or failed in a way that trying again soon would not mend."""
    return Q(finished_at__gt=timezone.now() - EVERY, result__not_before__isnull=True)
