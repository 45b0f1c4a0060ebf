from lms import registry
from lms.registry import Tab


def register() -> None:
    registry.TABS.append(Tab(50, "Essays", "assignments", ("essays",)))
