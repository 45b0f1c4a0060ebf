from lms import registry

READ_JOB = "read submissions"


def register() -> None:
    # The teacher is waiting, so it does not queue behind the analysis of earlier essays.
    registry.JOBS[READ_JOB] = registry.JobKind("essays.exchange.submissions.read_zip", "scoring")
