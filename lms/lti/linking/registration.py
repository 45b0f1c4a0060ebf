from lms import registry
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.COURSE_PANEL, "lms.lti.linking.views.offer_an_activity")
    registry.add(Hook.NEW_TERM, "lms.lti.linking.contexts.move_to_new_term")
