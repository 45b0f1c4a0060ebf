from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps
from django.db.models.signals import post_migrate

from lms import registry
from lms.registry import Hook, Tab


def register() -> None:
    registry.TABS.append(Tab(40, "Understanding", "understanding", ("understanding",)))
    registry.add(Hook.CLASS_COLUMNS, "comprehension.insights.panels.class_columns")
    registry.add(Hook.COURSE_ADMIN_PANEL, "comprehension.insights.panels.admin_strategies")
    registry.add(Hook.COURSE_ADMIN_PANEL, "comprehension.insights.panels.live_evaluation")
    registry.add(Hook.VERSION_PANEL, "comprehension.insights.panels.evaluation")
    registry.add(Hook.CONCERNS, "comprehension.insights.concerns.concerns")
    registry.add(Hook.COURSE_PANEL, "comprehension.insights.panels.class_progress")
    registry.add(Hook.LEARNER_PANEL, "comprehension.insights.panels.one_learner")
    registry.add(Hook.BEFORE_MERGE, "comprehension.insights.tallies.before_merge")
    registry.add(Hook.AFTER_MERGE, "comprehension.insights.tallies.after_merge")
    registry.add(Hook.CATCH_UP, "comprehension.insights.tallies.count_earlier_play")
    registry.add(Hook.CATCH_UP, "comprehension.insights.learning.catch_up")
    post_migrate.connect(_count_earlier_play, sender=installed.get_app_config("comprehension"))


def _count_earlier_play(apps: Apps = installed, **signal: Any) -> None:
    """So the first page after an upgrade is whole. CATCH_UP finishes it if it is interrupted."""
    from comprehension.insights.tallies import count_earlier_play

    try:
        apps.get_model("comprehension", "DayTally")
    except LookupError:  # The migration was to an earlier schema.
        return
    count_earlier_play()
