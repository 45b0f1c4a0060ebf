from lms import registry
from lms.registry import Hook, Tab


def register() -> None:
    registry.TABS.append(Tab(50, "Essays", "assignments", ("essays",)))
    registry.add(Hook.OWN_PANEL, "essays.writing.panels.own_essays")
    registry.add(Hook.FIRST_STEPS, "essays.writing.panels.first_steps")
    registry.add(Hook.CONCERNS, "essays.writing.panels.overdue")
    registry.add(Hook.BEFORE_MERGE, "essays.writing.merging.before_merge")
    registry.add(Hook.NEW_TERM, "essays.copying.hand_over_assignments")
    registry.add(Hook.REGROUPED, "essays.writing.dates.judge_lateness_in")
