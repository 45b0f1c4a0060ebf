from lms.lti.models import grades, launches, links, platforms

__all__ = ["grades", "launches", "links", "platforms"]
