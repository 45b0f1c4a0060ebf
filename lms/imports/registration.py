from lms import registry
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.BEFORE_MERGE, "lms.imports.directory.keep_aliases")
    registry.add(Hook.CATCH_UP, "lms.imports.uploads.delete_old")
