"""Fetches that carry their own access check. To an outsider, the row does not exist."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from lms.models import Course, Learner


def taught_course(request: HttpRequest, slug: str) -> Course:
    return get_object_or_404(Course.objects.taught_by(request.user), slug=slug)


def instructed_course(request: HttpRequest, slug: str) -> Course:
    """For changes. Staff who may read every dashboard make theirs in the admin."""
    return get_object_or_404(Course.objects.instructed_by(request.user), slug=slug)


def own_enrolment(request: HttpRequest, slug: str) -> Learner:
    enrolments = Learner.objects.filter(user__isnull=False, user=request.user.pk)
    return get_object_or_404(enrolments.select_related("course"), course__slug=slug)
