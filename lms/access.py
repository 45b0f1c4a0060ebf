"""Fetches that carry their own access check. To an outsider, the row does not exist."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from lms.archives import refuse_if_archived
from lms.models import Course, Learner


def taught_course(request: HttpRequest, slug: str) -> Course:
    return get_object_or_404(Course.objects.taught_by(request.user), slug=slug)


def instructed_course(request: HttpRequest, slug: str) -> Course:
    """For changes. Staff who may read every dashboard make theirs in the admin."""
    return get_object_or_404(Course.objects.instructed_by(request.user), slug=slug)


def course_for(request: HttpRequest, slug: str) -> Course:
    """For a page that shows on GET and changes on POST."""
    return (instructed_course if request.method == "POST" else taught_course)(request, slug)


def may_change(request: HttpRequest, course: Course) -> bool:
    return not course.archived_at and Course.objects.instructed_by(request.user).contains(course)


def own_enrolment(request: HttpRequest, slug: str, *, even_archived: bool = False) -> Learner:
    """An earlier term is refused, since merely opening the game or a text stores something."""
    enrolments = Learner.objects.filter(user__isnull=False, user=request.user.pk, is_active=True)
    learner = get_object_or_404(enrolments.select_related("course"), course__slug=slug)
    if not even_archived:
        refuse_if_archived(learner)
    return learner
