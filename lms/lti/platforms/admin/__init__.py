from lms.lti.platforms.admin import keys, links, platforms

__all__ = ["keys", "links", "platforms"]
