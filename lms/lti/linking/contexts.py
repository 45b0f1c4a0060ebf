"""Finds or makes the course that an LMS's course opens."""

from django.core.exceptions import ValidationError
from django.db import transaction

from lms import activities
from lms.locks import lock_course
from lms.lti.launching.claims import Launch
from lms.lti.models.launches import Context, Membership, Role
from lms.lti.models.platforms import Deployment
from lms.models import Course
from lms.people.courses import create_course

UNDETERMINED = "und"  # The standard code for a language that is not known.


def context_for(launch: Launch, deployment: Deployment) -> Context:
    known = deployment.contexts.filter(external_id=launch.context_id).select_related("course")
    if context := known.first():
        return context
    with transaction.atomic():
        # Two first launches at once make one course.
        Deployment.objects.select_for_update(no_key=True).get(pk=deployment.pk)
        title = launch.context_title or launch.context_label or "Untitled course"
        return known.first() or deployment.contexts.create(
            external_id=launch.context_id, course=create_course(title, UNDETERMINED)
        )


def awaits_set_up(course: Course) -> bool:
    """No launch tells which language the class reads."""
    return course.language == UNDETERMINED


def check_can_leave(course: Course) -> None:
    """May its context be tied to another course? Links and grades rest on its activities."""
    if any(activity.id for kind in activities.kinds() for activity in kind.in_course(course)):
        raise ValidationError(
            f"This LMS course opens “{course}”, which has texts or assignments. "
            "Delete them, or that course, first."
        )


@transaction.atomic
def tie(context: Context, course: Course) -> None:
    """Makes the context open an existing course. Its learners follow at their next launch."""
    left = Context.objects.get(pk=context.pk).course
    lock_course(left)
    check_can_leave(left)
    context.course = course
    context.save(update_fields=["course"])
    teachers = left.instructors.filter(lti_person__platform=context.platform)
    course.instructors.add(*teachers)
    left.instructors.remove(*teachers)
    if awaits_set_up(left):  # A launch made it, and nobody has used it.
        left.delete()


def move_to_new_term(archive: Course, course: Course) -> None:
    for membership in Membership.objects.filter(context__course=archive, role=Role.INSTRUCTOR):
        membership.earlier_terms.append(archive.pk)
        membership.save(update_fields=["earlier_terms"])
    Context.objects.filter(course=archive).update(course=course)
