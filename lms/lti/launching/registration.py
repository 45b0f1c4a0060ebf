from lms import registry
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.CATCH_UP, "lms.lti.launching.failures.prune")
