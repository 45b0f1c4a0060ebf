from lms import registry
from lms.registry import Hook, Tab


def register() -> None:
    registry.TABS.append(Tab(20, "Learners", "learners", ("learners", "people")))
    registry.TABS.append(Tab(90, "Settings", "course-settings", ("settings",)))
    registry.add(Hook.FIRST_STEPS, "lms.people.first_steps.bring_in_learners")
    registry.add(Hook.CONCERNS, "lms.people.finding.listed_twice")
