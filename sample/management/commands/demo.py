from statistics import fmean

from django.core.management.base import CommandError, CommandParser
from django.db.models import QuerySet

from comprehension.apps import EVALUATE_JOB
from comprehension.apps import KIND as COMPREHENSION
from essays.apps import KIND as ESSAYS
from lms import training
from lms.management.base import progress_bar
from lms.management.commands import serve
from lms.models import Job, Predictor
from lms.serving.supervisor import Site
from sample.accounts import demo_sign_ins


class Command(serve.Command):
    help = "Build and train the sample course once, then serve it and print sign-ins."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_address(parser)

    def prepare(self, site: Site) -> None:
        from sample.course import sample_course

        with progress_bar() as report:
            self.course, scale = sample_course(report)
        models = [
            Predictor.objects.of(scale, ESSAYS),
            Predictor.objects.of(self.course, COMPREHENSION),
        ]
        # While one worker trains the essay model, the other reads the sentences that were played.
        for model in models:
            if model.live_id is None:
                self._wait_for(site, Job.objects.filter(predictor=model))
                model.refresh_from_db()  # Its marks may have started a run.
            if model.live_id is None:
                training.retrain(model, by=None)
        # The other scales stay untrained, to show how a class is ranked before there is a model.
        models += [Predictor.objects.of(other, ESSAYS) for other in self.course.scales.all()]
        self._wait_for(site, Job.objects.filter(predictor__in=models))

    def announce(self, site: Site) -> None:
        sign_ins = demo_sign_ins(self.course)
        self.say("\nThe texts and essays are model-written, and the class is simulated.\n\n")
        for role, (name, password) in sign_ins.users.items():
            page = "admin/" if role == "staff" else ""
            self.stdout.write(f"  {role:<11} {name:<16} {password}  {site.url}{page}")
        self.stdout.write(f"  {'API key':<11} {sign_ins.api_key}  {site.url}api/v1/docs/\n\n")
        self.stdout.flush()
        super().announce(site)

    def _wait_for(self, site: Site, jobs: QuerySet[Job]) -> None:
        """Until the workers have done those of the jobs that the pages need."""
        needed = jobs.exclude(kind=EVALUATE_JOB)
        pending = needed.filter(state__in=Job.ACTIVE)
        if not (awaited := list(pending.values_list("pk", flat=True))):
            return
        with progress_bar() as report:

            def is_done() -> bool:
                running = pending.filter(state=Job.State.RUNNING).first()
                stage = running.stage if running else "Waiting for a worker"
                report(stage, fmean(job.progress for job in needed.filter(pk__in=awaited)))
                return not pending.exists()

            site.supervise(until=is_done)
        if failed := needed.filter(pk__in=awaited, state=Job.State.FAILED).first():
            raise CommandError(f"{failed.predictor}: {failed} failed. {failed.error}")
