from lms import registry
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.COURSE_PANEL, "lms.lti.linking.views.offer_an_activity")
