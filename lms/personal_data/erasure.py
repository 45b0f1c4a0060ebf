"""Erases a learner. Their rows go at once, and `forgetting` then takes them out of the models."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet

from lms import jobs, registry
from lms.api.idempotency import forget_answers
from lms.models import Course, Job, Learner, Predictor
from lms.models.acts import Act, Actor
from lms.models.erasures import DoomedVersion
from lms.models.imports import Upload
from lms.personal_data import forgetting, traces
from lms.personal_data.accounts import remove_account
from lms.personal_data.registration import ERASE_JOB
from lms.registry import Hook

GONE = "This learner has already been erased, or merged with another."


class Lesson(NamedTuple):
    """A model that may have learned from those who are being erased."""

    predictor: Predictor
    is_in: Callable[[dict[str, Any]], bool]  # Given a version's findings: did that one?
    mend: Callable[[], None] = lambda: None  # Queues other work, once the model is locked.


@transaction.atomic
def erase(learner: Learner, by: Actor) -> Job:
    """Gives the job that ends when no stored model holds anything of them."""
    course = learner.course
    rows = course.learners.filter(pk=learner.pk)
    if not (held := _hold(course, rows)):
        raise ValidationError(GONE)
    predictors = _doom_versions(course, rows)
    traces.remove_from_history(rows)
    traces.remove_from_jobs(course, held[0])
    forget_answers(course)
    # A class list or a zip of essays cannot be searched or edited, and is soon uploaded again.
    Upload.objects.filter(course=course).only("pk").delete()
    rows.delete()
    if account := held[0].user_id:
        remove_account(account, course)
    course.learners.all().tell_namesakes_apart()
    job = forgetting.request(course, predictors)
    Act.objects.record(Act.Kind.ERASURE, by, course, about=f"Job {job.pk}")
    return job


@transaction.atomic
def delete_course(course: Course, by: Actor) -> None:
    """Its own model goes with it. A scale outlives it, and must forget its learners' essays."""
    learners = course.learners.all()
    _hold(course, learners)
    for predictor in _doom_versions(course, learners):
        jobs.enqueue(ERASE_JOB, predictor)
    traces.remove_from_history(learners)
    Act.objects.record(Act.Kind.COURSE_DELETION, by, course, about=course.title)
    course.delete()


def _hold(course: Course, learners: QuerySet[Learner]) -> list[Learner]:
    list(Course.objects.select_for_update(no_key=True).filter(pk=course.pk).values_list("pk"))
    return list(learners.select_for_update(no_key=True).order_by("pk"))


def _doom_versions(course: Course, learners: QuerySet[Learner]) -> list[Predictor]:
    """Gives the models that have a version which learned from them."""
    lessons: chain[Lesson] = chain(*registry.call(Hook.BEFORE_ERASE, course, learners))
    # Only now a full lock, so that no new row can point at one. The hook waits for marks being
    # given, and they could not commit past this.
    list(learners.select_for_update().order_by("pk").values_list("pk"))
    affected = []
    for predictor, is_in, mend in sorted(lessons, key=lambda lesson: lesson.predictor.pk):
        # Counted first. A run then either has stored its version, or will find that it may not.
        Predictor.objects.filter(pk=predictor.pk).update(erasures=F("erasures") + 1)
        versions = predictor.versions.values_list("pk", "findings").iterator(chunk_size=10)
        if doomed := [DoomedVersion(pk=pk) for pk, findings in versions if is_in(findings)]:
            DoomedVersion.objects.bulk_create(doomed, ignore_conflicts=True)
            affected.append(predictor)
        mend()
    return affected
