"""Lets someone into a course by an invitation link."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from lms.models import Course, Learner
from lms.models.invitations import Invitation
from lms.people.accounts import is_lms_account
from lms.people.learners import new_external_id

_ASK = "Ask your teacher for a new one."
_WITHDRAWN = f"This link has been withdrawn. {_ASK}"
_USED = "This link has been used. If that was you, sign in. If not, tell your teacher."


def enrolment(invitation: Invitation, user: User | None) -> Learner | None:
    """The learner that the user already is, if that leaves the link nothing to do."""
    if user is None or user.pk is None:
        return None
    own = invitation.course.learners.filter(user=user, is_active=True).first()
    return own if own and invitation.learner_id in (None, own.pk) else None


def why_closed(invitation: Invitation) -> str:
    """Empty if the link works."""
    learner = invitation.learner
    match invitation.state:
        case Invitation.State.REVOKED:
            return _WITHDRAWN
        case Invitation.State.EXPIRED:
            return f"This link has expired. {_ASK}"
        case Invitation.State.USED_UP:
            return _USED if learner else f"All the places on this link have been taken. {_ASK}"
    if learner and learner.user_id:
        return _USED
    return _WITHDRAWN if learner and not learner.is_active else ""


def why_not_for(invitation: Invitation, user: User | None) -> str:
    """Empty if this account may use the link."""
    if user is None or user.pk is None:
        return ""
    if is_lms_account(user):
        return "You came in through another course's site. This link needs an account of its own."
    own = invitation.course.learners.filter(user=user).first()
    if own and not own.is_active:
        return "You are no longer in this class. Only your teacher can put you back."
    if not invitation.learner_id:
        return ""
    if own:
        return "This account is already in the course. If the link is yours, tell your teacher."
    if Course.objects.instructed_by(user).filter(pk=invitation.course_id).exists():
        return "You teach this course. The link works, and is for the learner to open."
    return ""


@transaction.atomic
def join(invitation: Invitation, user: User, name: str = "") -> Learner:
    """Enrol the user. An account that is not yet saved is made only if they get in."""
    invitation = _held(invitation, user)
    if own := enrolment(invitation, user):
        return own
    if refusal := why_closed(invitation) or why_not_for(invitation, user):
        raise ValidationError(refusal)
    if user.pk is None:
        try:
            user.save()
        except IntegrityError as clash:
            raise ValidationError("Someone has just taken that user name.") from clash
    learner = invitation.learner or Learner(
        course=invitation.course, external_id=new_external_id(), name=name
    )
    learner.user = user
    learner.save()
    if invitation.group:
        learner.groups.add(invitation.group)
    invitation.joined += 1
    invitation.save(update_fields=["joined"])
    return learner


def _held(invitation: Invitation, user: User) -> Invitation:
    """The link as it is now. Locks go learner, link, account, as in a merge or a reset."""
    learner = Learner.objects.select_for_update().filter(pk=invitation.learner_id or 0).first()
    held = Invitation.objects.select_for_update().filter(pk=invitation.pk).first()
    User.objects.select_for_update().filter(pk=user.pk).first()
    # A merge may have moved the link to another learner.
    if held is None or held.learner_id != invitation.learner_id:
        raise ValidationError(_WITHDRAWN)
    held.learner = learner
    return held
