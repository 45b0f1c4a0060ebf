from django.apps import AppConfig

KIND = "comprehension"
CONTEXT_JOB = "read contexts"
EVALUATE_JOB = "evaluate"


class ComprehensionConfig(AppConfig):
    name = "comprehension"

    def ready(self) -> None:
        from comprehension.exchange import registration as exchange
        from comprehension.game import registration as game
        from comprehension.insights import registration as insights
        from comprehension.reading import registration as reading
        from comprehension.texts import registration as texts
        from lms import registry
        from lms.models import Course
        from lms.registry import Hook, JobKind

        registry.MODEL_KINDS[KIND] = registry.ModelKind(
            "Comprehension model",
            Course,
            "comprehension.training.TRAINER",
            "Predicts what each learner will guess.",
        )
        registry.JOBS[CONTEXT_JOB] = JobKind("comprehension.contexts.read_on_worker", "scoring")
        registry.JOBS[EVALUATE_JOB] = JobKind(
            "comprehension.evaluation.evaluate_versions", "training"
        )
        registry.add(Hook.BEFORE_MERGE, "comprehension.merging.settle_open_hits")
        registry.add(Hook.WARM_UP, "comprehension.predictions.warm_up")
        registry.add(Hook.EXPORT_LEARNER, "comprehension.personal_data.export")
        registry.add(Hook.BEFORE_ERASE, "comprehension.personal_data.before_erasing")
        for kind in ("game", "text"):
            registry.ACTIVITY_KINDS[kind] = f"comprehension.activities.{kind.upper()}"
            registry.RESULT_SOURCES[kind] = f"comprehension.goals.{kind.upper()}"
        for part in (texts, game, reading, insights, exchange):
            part.register()
