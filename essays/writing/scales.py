"""The scales that teachers make for themselves."""

from django.db import transaction
from django.db.models import QuerySet

from essays.models import Scale
from essays.writing.slugs import free_slug
from lms.locks import lock_course
from lms.models import Course

_MEANING = ("title", "minimum", "maximum", "step", "labels", "criteria", "descriptions")


def own_scales(course: Course) -> QuerySet[Scale]:
    """Those that its teachers may edit. One that staff have shared is not theirs alone."""
    others = Course.objects.filter(archived_at=None).exclude(pk=course.pk)  # Not earlier terms.
    shared = Scale.objects.filter(courses__in=others)
    return course.scales.exclude(pk__in=shared)


@transaction.atomic
def add_scale(course: Course, scale: Scale) -> Scale:
    """If the course has the same scale already, that one: a model learns from one scale's marks."""
    scale.slug = free_slug(f"{course.slug} {scale.title}", Scale.objects.all())
    scale.full_clean()
    for known in own_scales(course):
        if all(getattr(known, name) == getattr(scale, name) for name in _MEANING):
            return known
    return create_scale(course, scale)


@transaction.atomic
def create_scale(course: Course, scale: Scale) -> Scale:
    lock_course(course)  # Makes the second of two requests fail its validation.
    save_scale(scale).courses.add(course)
    scale.refresh_from_db(fields=["updated_at"])
    return scale


@transaction.atomic
def save_scale(scale: Scale) -> Scale:
    scale.full_clean()
    scale.save()
    return scale
