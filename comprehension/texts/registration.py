from lms import registry
from lms.registry import Hook, JobKind, Tab

LINK_JOB = "link words"
ALIGN_JOB = "link new sentences"
RESCORE_JOB = "rescore guesses"


def register() -> None:
    registry.TABS.append(Tab(30, "Texts", "texts", ("texts",)))
    registry.JOBS[LINK_JOB] = JobKind("comprehension.texts.preparing.prepare", "analysis")
    registry.JOBS[ALIGN_JOB] = JobKind("comprehension.alignments.align_on_worker", "analysis")
    registry.JOBS[RESCORE_JOB] = JobKind("comprehension.texts.rescoring.rescore", "analysis")
    registry.add(Hook.FIRST_STEPS, "comprehension.texts.panels.first_steps")
    registry.add(Hook.COURSE_PANEL, "comprehension.texts.panels.open_reports")
