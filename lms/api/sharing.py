"""Which models a course uses, and whether a key holds all the courses that share one."""

from typing import Any

from django.db.models import QuerySet

from lms import registry
from lms.models import ApiKey, Course


def subjects_of(course: Course, kind: str) -> QuerySet[Any]:
    """The course itself, or else what names it among its `courses`, as a scale does."""
    model = registry.MODEL_KINDS[kind].subject
    if model is Course:
        return Course.objects.filter(pk=course.pk)
    return model._default_manager.filter(courses=course)


def shared_beyond(key: ApiKey, subjects: QuerySet[Any]) -> set[int]:
    """The IDs of those that also serve a course which the key may not use."""
    if subjects.model is Course:
        return set()
    others = Course.objects.exclude(api_keys=key)
    # A second `filter` joins again, so it is not held to the course that the first one named.
    return set(subjects.filter(courses__in=others).values_list("pk", flat=True))
