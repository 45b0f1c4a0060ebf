"""Where a launch lands."""

from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse

from lms import activities
from lms.lti.grades.outbox import link_launched
from lms.lti.launching.claims import Launch
from lms.lti.launching.roles import Role
from lms.lti.linking.contexts import awaits_set_up
from lms.lti.linking.links import link_for
from lms.lti.linking.parameters import is_course_navigation
from lms.lti.linking.pickers import open_picker
from lms.lti.models.launches import Context
from lms.lti.models.links import Link
from lms.models import Learner

_REMOVED = "Your teacher has removed this activity."
_NOT_READY = "Your teacher has not set this course up yet. You are in the class, so come back soon."
_BROKEN = "This link does not lead to an activity yet. Please tell your teacher."
_HAS_LEFT = "You are no longer in this class. If that is a mistake, ask your teacher."


def destination(launch: Launch, context: Context, user: User) -> str:
    course, link = context.course, None
    if launch.is_deep_linking:
        path = reverse("lti-picker", args=[course.slug, open_picker(launch, context, user).pk])
    elif is_course_navigation(launch):
        path = course.get_absolute_url()
    else:
        link = link_for(launch, context)
        if link.kind:
            link_launched(link)
        path = teachers_path(link)
    if awaits_set_up(course):  # A classmate's launch may just have copied its language.
        course.refresh_from_db()
    if launch.role == Role.INSTRUCTOR:
        set_up = f"{reverse('lti-set-up', args=[course.slug])}?{urlencode({'next': path})}"
        return set_up if awaits_set_up(course) else path
    learner = course.learners.filter(user=user).first()
    if learner and not why_closed(link, learner):
        return learners_path(link)
    return reverse("lti-closed", args=[course.slug, link.pk if link else 0])


def teachers_path(link: Link) -> str:
    course = link.context.course
    if activity := activities.find(course, link.kind, link.activity_id):
        return activity.teachers_path
    if link.kind or link.fault:
        return reverse("lti-link", args=[course.slug, link.pk])
    return f"{course.get_absolute_url()}?link={link.pk}"


def learners_path(link: Link | None) -> str:
    activity = link and activities.find(link.context.course, link.kind, link.activity_id)
    return activity.learners_path if activity else reverse("home")


def why_closed(link: Link | None, learner: Learner) -> str:
    if not learner.is_active:
        return _HAS_LEFT
    if awaits_set_up(learner.course):
        return _NOT_READY
    if link is None or not link.kind:
        return _BROKEN if link and link.fault else ""
    if not activities.find(learner.course, link.kind, link.activity_id):
        return _REMOVED
    return activities.kind_named(link.kind).why_closed(link.activity_id, learner)
