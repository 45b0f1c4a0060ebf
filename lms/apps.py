from django.apps import AppConfig


class LmsConfig(AppConfig):
    name = "lms"
    verbose_name = "School"

    def ready(self) -> None:
        from lms import registry
        from lms.imports import registration as imports
        from lms.people import memberships
        from lms.people import registration as people
        from lms.personal_data import registration as personal_data

        registry.JOBS[registry.TRAIN] = registry.JobKind("lms.training.train", queue="training")
        registry.add(registry.Hook.SWEEP, "lms.api.idempotency.sweep")
        registry.add(registry.Hook.CATCH_UP, "lms.signing_in.tries.prune")
        registry.add(registry.Hook.WARM_UP, "lms.health.checks.warm_up")
        registry.TABS.append(registry.Tab(10, "Overview", "course", ("",)))
        memberships.track_changes()
        for part in (people, imports, personal_data):
            part.register()
