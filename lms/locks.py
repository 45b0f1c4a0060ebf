"""Makes other writers wait until the transaction ends. A term may end while they wait."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from lms.archives import Archived, refuse_if_archived
from lms.models import Course, Learner
from lms.queries import prepared


def lock_course(course: Course, *, even_archived: bool = False) -> None:
    stored = Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    if not even_archived:
        refuse_if_archived(stored)


def lock_learners(*learner_ids: int, even_archived: bool = False) -> None:
    """Always in one order, so that two callers cannot deadlock."""
    _locked(learner_ids)
    if not even_archived and _in_archives(learner_ids):
        raise Archived


@prepared
def _locked(ids: Collection[int]) -> QuerySet[Learner, Any]:
    rows = Learner.objects.filter(pk__in=ids).order_by("pk")
    return rows.select_for_update(no_key=True).values_list("pk")


@prepared
def _in_archives(ids: Collection[int]) -> QuerySet[Learner, Any]:
    rows = Learner.objects.filter(pk__in=ids, course__archived_at__isnull=False)
    return rows.order_by().values_list("pk")[:1]
