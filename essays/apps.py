from django.apps import AppConfig

KIND = "essays"
ANALYSE_JOB = "analyse essays"
SCORE_JOB = "score essays"


class EssaysConfig(AppConfig):
    name = "essays"

    def ready(self) -> None:
        from essays.models import Scale
        from lms import registry
        from lms.registry import Hook

        registry.MODEL_KINDS[KIND] = registry.ModelKind(
            "Essay model",
            Scale,
            "essays.training.TRAINER",
            "Ranks and scores the essays marked on one scale.",
        )
        registry.JOBS[ANALYSE_JOB] = registry.JobKind(
            "essays.batches.analyse_batch",
            queue="analysis",
            completes_training=True,
            then=SCORE_JOB,
        )
        registry.JOBS[SCORE_JOB] = registry.JobKind(
            "essays.scoring.score", queue="scoring", completes_training=True
        )
        registry.add(Hook.CATCH_UP, "essays.scoring.catch_up")
        registry.add(Hook.CLASS_COLUMNS, "essays.panels.class_columns")
        registry.add(Hook.COURSE_PANEL, "essays.panels.rankings")
        registry.add(Hook.LEARNER_PANEL, "essays.panels.learner_essays")
