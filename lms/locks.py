"""Makes other writers wait until the transaction ends."""

from lms.models import Course, Learner


def lock_course(course: Course) -> None:
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)


def lock_learners(*learner_ids: int) -> None:
    """Always in one order, so that two callers cannot deadlock."""
    rows = Learner.objects.filter(pk__in=learner_ids).order_by("pk")
    list(rows.select_for_update(no_key=True).values_list("pk"))
