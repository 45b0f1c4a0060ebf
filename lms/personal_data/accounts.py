"""What becomes of an erased learner's account."""

from django.contrib.auth.models import User

from lms.lti.models.launches import Membership, Role
from lms.models import Course
from lms.models.acts import Act
from lms.personal_data import traces


def remove_account(account_id: int, course: Course) -> None:
    """With its identity in an LMS, unless it still has a use."""
    rows = User.objects.filter(pk=account_id)
    # Joining another course takes this lock too, so it cannot slip in after the check.
    if (account := rows.select_for_update().first()) is None:
        return
    memberships = Membership.objects.filter(person__user=account, context__course=course)
    memberships.exclude(role=Role.INSTRUCTOR).delete()
    has_use = (
        account.is_staff
        or account.is_superuser
        or account.user_permissions.exists()
        or account.groups.exists()
        or account.enrolments.exists()
        or account.courses_taught.exists()
    )
    if not has_use:
        Act.objects.filter(user=account).update(actor="An erased account")
        traces.remove_from_admin_history(rows)
        rows.delete()
