from importlib import import_module

from django.apps import AppConfig

PARTS = ("platforms", "launching", "linking", "grades")


class LtiConfig(AppConfig):
    name = "lms.lti"
    verbose_name = "LMS connections"

    def ready(self) -> None:
        for part in PARTS:
            import_module(f"lms.lti.{part}.registration").register()
