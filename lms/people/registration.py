from lms import registry
from lms.registry import Tab


def register() -> None:
    registry.TABS.append(Tab(20, "Learners", "learners", ("learners", "people")))
    registry.TABS.append(Tab(90, "Settings", "course-settings", ("settings",)))
