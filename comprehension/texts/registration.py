from lms import registry
from lms.registry import Tab


def register() -> None:
    registry.TABS.append(Tab(30, "Texts", "texts", ("texts",)))
