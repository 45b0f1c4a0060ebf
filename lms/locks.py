"""Makes other writers wait until the transaction ends. A term may end while they wait."""

from lms.archives import Archived, refuse_if_archived
from lms.models import Course, Learner


def lock_course(course: Course, *, even_archived: bool = False) -> None:
    stored = Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    if not even_archived:
        refuse_if_archived(stored)


def lock_learners(*learner_ids: int, even_archived: bool = False) -> None:
    """Always in one order, so that two callers cannot deadlock."""
    rows = Learner.objects.filter(pk__in=learner_ids).order_by("pk")
    list(rows.select_for_update(no_key=True).values_list("pk"))
    if not even_archived and rows.filter(course__archived_at__isnull=False).exists():
        raise Archived
