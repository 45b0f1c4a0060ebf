from django.apps import AppConfig

KIND = "essays"
ANALYSE_JOB = "analyse essays"
SCORE_JOB = "score essays"


class EssaysConfig(AppConfig):
    name = "essays"

    def ready(self) -> None:
        from essays.exchange import registration as exchange
        from essays.marking import registration as marking
        from essays.models import Scale
        from essays.writing import registration as writing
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
        registry.add(Hook.EXPORT_LEARNER, "essays.personal_data.export")
        registry.add(Hook.BEFORE_ERASE, "essays.personal_data.before_erasing")
        registry.ACTIVITY_KINDS["essay"] = "essays.activities.ESSAY"
        registry.RESULT_SOURCES["essay"] = "essays.released_results.ESSAY"
        for part in (writing, marking, exchange):
            part.register()
