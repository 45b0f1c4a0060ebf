from lms import registry
from lms.registry import Hook, Tab


def register() -> None:
    registry.TABS.append(Tab(40, "Understanding", "understanding", ("understanding",)))
    registry.add(Hook.CLASS_COLUMNS, "comprehension.insights.panels.class_columns")
    registry.add(Hook.COURSE_ADMIN_PANEL, "comprehension.insights.panels.clusters")
    registry.add(Hook.COURSE_ADMIN_PANEL, "comprehension.insights.panels.live_evaluation")
    registry.add(Hook.VERSION_PANEL, "comprehension.insights.panels.evaluation")
    registry.add(Hook.LEARNER_PANEL, "comprehension.insights.panels.understanding")
    registry.add(Hook.LEARNER_PANEL, "comprehension.insights.panels.strategy")
    registry.add(Hook.BEFORE_MERGE, "comprehension.insights.tallies.before_merge")
    registry.add(Hook.AFTER_MERGE, "comprehension.insights.tallies.after_merge")
