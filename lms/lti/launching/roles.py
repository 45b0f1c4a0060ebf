"""What someone may do here, from their roles in the LMS's course and from nothing else."""

import re
from collections.abc import Iterable

from lms.lti.models.launches import Role

__all__ = ["Role", "role_of"]

_IN_COURSE = re.compile(
    r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/]|urn:lti:role:ims/lis/)"
    r"(\w+)(?:[#/](\w+))?"
)
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# A designer (ContentDeveloper) is neither: an LMS keeps grades from them, and teachers see all.
_INSTRUCTOR, _ASSISTANT = "Instructor", "TeachingAssistant"


def role_of(lis_roles: Iterable[str]) -> Role:
    given = set(lis_roles)
    in_course = set(map(_course_role, given))
    learns = "Learner" in in_course
    # Open edX calls a student who moderates its forum both a learner and an assistant.
    teaches = _INSTRUCTOR in in_course or (_ASSISTANT in in_course and not learns)
    if not (teaches or learns):
        return Role.NONE
    if _TEST_USER in given:
        return Role.TEST_STUDENT
    return Role.INSTRUCTOR if teaches else Role.LEARNER


def _course_role(role: str) -> str:
    """Any other role comes back whole. Those of an institution or a system have no short form."""
    if not (match := _IN_COURSE.fullmatch(role)):
        return role
    principal, sub_role = match.groups()
    # A grader or a lecturer is an assistant too. `Learner#Instructor` is a learner.
    return _ASSISTANT if principal == _INSTRUCTOR and sub_role else principal
