from lms import registry
from lms.registry import Hook, JobKind

ERASE_JOB = "erase"


def register() -> None:
    registry.JOBS[ERASE_JOB] = JobKind("lms.personal_data.forgetting.forget", queue="training")
    registry.add(Hook.SWEEP, "lms.personal_data.forgetting.resume")
