from django.apps import AppConfig


class LmsConfig(AppConfig):
    name = "lms"
    verbose_name = "School"

    def ready(self) -> None:
        from lms import registry

        registry.JOBS[registry.TRAIN] = registry.JobKind("lms.training.train", queue="training")
