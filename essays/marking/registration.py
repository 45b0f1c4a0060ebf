from lms import registry
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.CLASS_COLUMNS, "essays.marking.panels.class_columns")
    registry.add(Hook.CONCERNS, "essays.marking.concerns.concerns")
    registry.add(Hook.COURSE_PANEL, "essays.marking.panels.waiting")
    registry.add(Hook.LEARNER_PANEL, "essays.marking.panels.learner_essays")
