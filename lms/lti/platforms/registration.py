from lms import registry
from lms.registry import Hook, JobKind

ROSTER_JOB = "sync roster"


def register() -> None:
    registry.JOBS[ROSTER_JOB] = JobKind("lms.lti.platforms.roster.sync", queue="lms")
    registry.add(Hook.SWEEP, "lms.lti.platforms.roster.sweep")
    registry.add(Hook.CATCH_UP, "lms.lti.platforms.roster.delete_old_jobs")
    registry.add(Hook.CATCH_UP, "lms.lti.platforms.keys.delete_retired")
    registry.add(Hook.LMS_PANEL, "lms.lti.platforms.views.roster_panel")
