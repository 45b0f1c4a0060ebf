from statistics import fmean

from django.core.management.base import CommandError

from comprehension.apps import KIND as COMPREHENSION
from essays.apps import KIND as ESSAYS
from lms import registry, training
from lms.management.base import progress_bar
from lms.management.commands import serve
from lms.models import Job, Predictor
from lms.serving.supervisor import Site
from sample.accounts import demo_sign_ins


class Command(serve.Command):
    help = "Build and train the sample course once, then serve it and print sign-ins."

    def prepare(self, site: Site) -> None:
        from sample.course import sample_course

        with progress_bar() as report:
            self.course, scale = sample_course(report)
        models = [
            Predictor.objects.of(scale, ESSAYS),
            Predictor.objects.of(self.course, COMPREHENSION),
        ]
        if untrained := [model for model in models if model.live_id is None]:
            self._wait_for(site, [training.retrain(model, by=None) for model in untrained])

    def announce(self, site: Site) -> None:
        sign_ins = demo_sign_ins(self.course)
        self.say("\nThe texts and essays are model-written, and the class is simulated.\n\n")
        for role, (name, password) in sign_ins.users.items():
            page = "admin/" if role == "staff" else ""
            self.stdout.write(f"  {role:<11} {name:<16} {password}  {site.url}{page}")
        self.stdout.write(f"  {'API key':<11} {sign_ins.api_key}  {site.url}api/v1/docs/\n\n")
        self.stdout.flush()
        super().announce(site)

    def _wait_for(self, site: Site, started: list[Job]) -> None:
        """Until the workers have trained the models and scored the essays."""
        trainings = Job.objects.filter(pk__in=[job.pk for job in started])
        needed = [name for name, kind in registry.JOBS.items() if kind.is_urgent]
        pending = Job.objects.filter(
            kind__in=[registry.TRAIN, *needed],
            predictor__in=[job.predictor for job in started],
            state__in=Job.ACTIVE,
        )
        with progress_bar() as report:

            def is_done() -> bool:
                running = trainings.filter(state=Job.State.RUNNING).first()
                stage = (
                    f"{running.predictor.kind}: {running.stage}"
                    if running
                    else "Waiting for a worker"
                )
                report(stage, fmean(job.progress for job in trainings.all()))
                return not pending.exists()

            site.supervise(until=is_done)
            report("Trained both models", 1)
        if failed := trainings.filter(state=Job.State.FAILED).first():
            raise CommandError(f"Training the {failed.predictor.kind} model failed. {failed.error}")
