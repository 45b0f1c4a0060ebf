from django.db.models.signals import pre_save

from comprehension.game import renaming
from lms import registry
from lms.models import Learner
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.OWN_PANEL, "comprehension.game.panels.own_game")
    registry.add(Hook.WARM_UP, "comprehension.engine.attempts.warm_up")
    registry.add(Hook.AFTER_MERGE, "comprehension.game.renaming.touch_play")
    pre_save.connect(renaming.before_saving, sender=Learner)
