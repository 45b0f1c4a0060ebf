from django.apps import AppConfig

KIND = "comprehension"
CONTEXT_JOB = "read contexts"
EVALUATE_JOB = "evaluate"


class ComprehensionConfig(AppConfig):
    name = "comprehension"

    def ready(self) -> None:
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
        registry.add(Hook.CLASS_COLUMNS, "comprehension.panels.class_columns")
        registry.add(Hook.COURSE_PANEL, "comprehension.panels.clusters")
        registry.add(Hook.COURSE_ADMIN_PANEL, "comprehension.panels.clusters")
        registry.add(Hook.COURSE_ADMIN_PANEL, "comprehension.panels.live_evaluation")
        registry.add(Hook.VERSION_PANEL, "comprehension.panels.evaluation")
        registry.add(Hook.LEARNER_PANEL, "comprehension.panels.understanding")
        registry.add(Hook.LEARNER_PANEL, "comprehension.panels.strategy")
        registry.add(Hook.OWN_PANEL, "comprehension.panels.own_game")
        registry.add(Hook.WARM_UP, "comprehension.predictions.warm_up")
