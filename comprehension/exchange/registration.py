from lms import registry
from lms.registry import Hook, JobKind

IMPORT_JOB = "import play"


def register() -> None:
    registry.JOBS[IMPORT_JOB] = JobKind(
        "comprehension.exchange.queueing.import_on_worker", "analysis"
    )
    registry.add(Hook.SWEEP, "comprehension.exchange.queueing.drop_leftovers")
