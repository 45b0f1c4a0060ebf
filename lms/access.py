"""Fetches that carry their own access check. To an outsider, the row does not exist."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from lms.archives import refuse_if_archived
from lms.models import Course, Learner
from lms.queries import Row, prepared


def taught_course(request: HttpRequest, slug: str) -> Course:
    return get_object_or_404(Course.objects.taught_by(request.user), slug=slug)


def instructed_course(request: HttpRequest, slug: str) -> Course:
    """For changes. Staff who may read every dashboard make theirs in the admin."""
    return get_object_or_404(Course.objects.instructed_by(request.user), slug=slug)


def course_for(request: HttpRequest, slug: str) -> Course:
    """For a page that shows on GET and changes on POST."""
    return (instructed_course if request.method == "POST" else taught_course)(request, slug)


def learner_for(request: HttpRequest, slug: str, learner_id: str) -> Learner:
    learners = course_for(request, slug).learners.select_related("user")
    return get_object_or_404(learners, external_id=learner_id)


def may_change(request: HttpRequest, course: Course) -> bool:
    return not course.archived_at and Course.objects.instructed_by(request.user).contains(course)


def own_enrolment(request: HttpRequest, slug: str, *, even_archived: bool = False) -> Learner:
    """An earlier term is refused, since merely opening the game or a text stores something."""
    learner = one_or_404(_enrolments(request.user.pk, slug))
    if not even_archived:
        refuse_if_archived(learner)
    return learner


def one_or_404(rows: list[Row]) -> Row:
    if not rows:
        raise Http404
    return rows[0]


@prepared
def _enrolments(user: int, slug: str) -> QuerySet[Learner]:
    own = Learner.objects.filter(user=user, is_active=True, course__slug=slug)
    return own.select_related("course").order_by()
