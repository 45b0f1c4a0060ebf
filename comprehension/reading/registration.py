from lms import registry
from lms.registry import Hook, JobKind

FORECAST_JOB = "forecast a text"


def register() -> None:
    registry.JOBS[FORECAST_JOB] = JobKind("comprehension.reading.forecasts.forecast", "analysis")
    registry.add(Hook.NEW_TERM, "comprehension.copying.hand_over_texts")
    registry.add(Hook.OWN_PANEL, "comprehension.reading.panels.own_texts")
    registry.add(Hook.LEARNER_PANEL, "comprehension.reading.panels.reading")
    registry.add(Hook.BEFORE_MERGE, "comprehension.reading.forecasts.forget_forecasts")
