"""What someone may do here, from their roles in the LMS's course and from nothing else."""

from collections.abc import Iterable

from lms.lti.models.launches import Role

__all__ = ["Role", "role_of"]

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_OLD_MEMBERSHIP = "urn:lti:role:ims/lis/"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
# Not designers (ContentDeveloper): an LMS keeps grades from them, and a teacher here sees all.
_TEACHING = {"Instructor", "TeachingAssistant"}


def role_of(lis_roles: Iterable[str]) -> Role:
    given = set(lis_roles)
    in_course = set(map(_course_role, given))
    teaches, learns = bool(in_course & _TEACHING), "Learner" in in_course
    if not (teaches or learns):
        return Role.NONE
    if _TEST_USER in given:
        return Role.TEST_STUDENT
    return Role.INSTRUCTOR if teaches else Role.LEARNER


def _course_role(role: str) -> str:
    """A sub-role counts as its principal: `membership/Learner#Instructor` is a learner."""
    if role.startswith(f"{_MEMBERSHIP}#"):
        return role.partition("#")[2]
    if role.startswith(f"{_MEMBERSHIP}/"):
        return role.removeprefix(f"{_MEMBERSHIP}/").partition("#")[0]
    if role.startswith(_OLD_MEMBERSHIP):
        return role.removeprefix(_OLD_MEMBERSHIP).partition("/")[0]
    return role  # A short form. The roles of an institution or a system have none.
