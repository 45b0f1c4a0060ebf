"""What a teacher may do to the account that a learner signs in with."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from lms.models import Course, Learner

ACCOUNT_CHANGED = "This learner's account has changed, so nothing was done. Open their page again."


def why_no_reset(teacher: User, account: User) -> str:
    """Empty if the account is nothing but a learner in the teacher's own courses."""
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


@transaction.atomic
def disconnect(learner: Learner) -> None:
    """The learner keeps their work. The account is untouched, but no longer opens the course."""
    Learner.objects.filter(pk=learner.pk, user=learner.user_id).update(user=None)
    learner.invitations.revoke()  # One that the account had made useless would work again.
