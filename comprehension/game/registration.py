from lms import registry
from lms.registry import Hook


def register() -> None:
    registry.add(Hook.OWN_PANEL, "comprehension.game.panels.own_game")
    registry.add(Hook.WARM_UP, "comprehension.engine.attempts.warm_up")
