from lms import registry
from lms.registry import Hook, JobKind, Tab

SEND_JOB = "send grades"


def register() -> None:
    registry.JOBS[SEND_JOB] = JobKind("lms.lti.grades.sending.send_grades", queue="lms")
    registry.add(Hook.RESULTS_CHANGED, "lms.lti.grades.outbox.note_results")
    registry.add(Hook.AFTER_MERGE, "lms.lti.grades.outbox.note_merge")
    registry.add(Hook.UNSENT_GRADES, "lms.lti.grades.outbox.count_unsent")
    registry.add(Hook.NEW_TERM, "lms.lti.grades.outbox.forget_term")
    registry.add(Hook.SWEEP, "lms.lti.grades.schedule.sweep")
    registry.TABS.append(Tab(80, "LMS", "lti-grades", ("lms",), "lms.lti.grades.states.has_lms"))
