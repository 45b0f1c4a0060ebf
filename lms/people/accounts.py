"""What a teacher may do to the account that a learner signs in with."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from lms.models import Course, Learner
from lms.models.acts import Act
from lms.signing_in import provisional

ACCOUNT_CHANGED = "This learner's account has changed, so nothing was done. Open their page again."
LMS_ACCOUNT_STAYS = (
    "They come in through your LMS, which would enrol them again without their work. "
    "To keep them out, tick “Has left”."
)


def is_lms_account(user: User) -> bool:
    """A launch made it, and only a launch signs it in."""
    return hasattr(user, "lti_person")


def account_name(user: User) -> str:
    """For a page. An LMS account's user name is made at random, and nobody types it."""
    return f"{user.first_name or 'No name'} (LMS account)" if is_lms_account(user) else str(user)


def accounts_that_may_stay(*accounts: User | None) -> list[User]:
    """In a merge. Without its learner, an LMS account would be enrolled anew at its next launch."""
    present = [account for account in accounts if account]
    return list(filter(is_lms_account, present)) or present


def why_no_reset(teacher: User, account: User) -> str:
    """Empty if the account is nothing but a learner in the teacher's own courses."""
    if is_lms_account(account):
        return "They come in through your LMS, so they need no password."
    if not account.is_active:
        return "This account is switched off. Only your school's staff can switch it on."
    enrolments = Learner.objects.filter(user=account)
    is_more = (
        account.is_staff
        or account.is_superuser
        or account.user_permissions.exists()
        or account.groups.exists()
        or Course.objects.instructed_by(account).exists()
        or enrolments.exclude(course__in=Course.objects.instructed_by(teacher)).exists()
    )
    if is_more or not enrolments.exists():
        return (
            "This account is more than a learner in your courses, so only your school's staff "
            "can reset its password. They do so in the admin, under Users."
        )
    return ""


def reset_password(teacher: User, account: User, password: str) -> None:
    """The account's sessions end, because each holds a digest of the old password."""
    hashed = make_password(password)  # Slow by design, so not while writers wait.
    with transaction.atomic():
        # Joining another course takes this lock too, so it cannot slip in after the check.
        held = User.objects.select_for_update().filter(pk=account.pk).first()
        if refusal := why_no_reset(teacher, held) if held else ACCOUNT_CHANGED:
            raise ValidationError(refusal)
        User.objects.filter(pk=account.pk).update(password=hashed)
        provisional.mark(account)
        Act.objects.record(Act.Kind.PASSWORD_RESET, teacher, account=account)


@transaction.atomic
def disconnect(learner: Learner) -> None:
    """The learner keeps their work. The account is untouched, but no longer opens the course."""
    if learner.user and is_lms_account(learner.user):
        raise ValidationError(LMS_ACCOUNT_STAYS)
    Learner.objects.filter(pk=learner.pk, user=learner.user_id).update(user=None)
    learner.invitations.revoke()  # One that the account had made useless would work again.
