"""Lets the person of a checked launch into their course."""

from django.contrib.auth.models import User

from lms.lti.launching.claims import Launch
from lms.lti.launching.members import Member, admit
from lms.lti.launching.refusals import LaunchRefused
from lms.lti.launching.roles import Role
from lms.lti.linking.arrival import destination
from lms.lti.linking.contexts import context_for
from lms.lti.models.launches import Context
from lms.lti.models.platforms import Deployment
from lms.lti.platforms.deployments import deployment_for
from lms.lti.platforms.roster import request_sync

_ROLES_NAMED = 8


def enter(launch: Launch) -> tuple[User, str]:
    """Their account, and the path to go to. Rights that they have lost go even on a refusal."""
    deployment = _deployment(launch)
    member = Member(launch.subject, launch.role, launch.name, launch.email)
    if launch.role == Role.NONE:
        for known in deployment.contexts.filter(external_id=launch.context_id):
            admit(known, [member])
        raise _has_no_role(launch)
    context = context_for(launch, deployment)
    _note_services(context, launch)
    user = admit(context, [member])[launch.subject]
    _check_welcome(launch, user)
    path = destination(launch, context, user)
    if launch.role == Role.INSTRUCTOR:  # A learner's launch has just enrolled them.
        request_sync(context)
    return user, path


def _deployment(launch: Launch) -> Deployment:
    if deployment := deployment_for(launch.platform, launch.deployment_id):
        return deployment
    raise LaunchRefused(
        f"The deployment “{launch.deployment_id}” is not listed, or is switched off. "
        "If it is your school's, add it to the LMS's deployments or switch it on."
    )


def _note_services(context: Context, launch: Launch) -> None:
    """A deep-linking launch may name no service, which does not mean that there is none."""
    given = {
        "line_items_url": launch.line_items_url,
        "grade_scopes": sorted(launch.grade_scopes),
        "roster_url": launch.roster_url,
    }
    news = {name: value for name, value in given.items() if value}
    if changed := [name for name in news if news[name] != getattr(context, name)]:
        for name in changed:
            setattr(context, name, news[name])
        context.save(update_fields=changed)


def _check_welcome(launch: Launch, user: User) -> None:
    if not user.is_active:
        raise LaunchRefused(
            "The person's account is switched off. If that is not meant, switch it on under Users.",
            heading="Your Lingauge account is switched off",
            advice="Only your school's staff can switch it on.",
        )
    if launch.is_deep_linking and launch.role != Role.INSTRUCTOR:
        raise LaunchRefused(
            "A learner tried to add an activity. Only a course's teachers can.",
            heading="Only a teacher can add an activity",
            advice="Your course lists you as a learner.",
        )


def _has_no_role(launch: Launch) -> LaunchRefused:
    roles = sorted({role.rpartition("/")[2] for role in launch.roles})[:_ROLES_NAMED]
    return LaunchRefused(
        f"The person is neither a teacher nor a learner in the course. Their roles: "
        f"{', '.join(roles) or 'none'}. To let them in, enrol them as one in the LMS.",
        heading="Lingauge is for this course's teachers and learners",
        advice="Your course lists you as neither. Observers, designers, guests and administrators "
        "cannot open it, because it shows learners' work.",
    )
