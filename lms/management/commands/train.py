from typing import Any

from django.core.management.base import CommandError, CommandParser

from lms import jobs, registry, training
from lms.archives import refuse_if_archived
from lms.figures import TOO_FEW, Figures
from lms.management.base import SiteCommand, by_slug, progress_bar
from lms.models import Job, Predictor


class Command(SiteCommand):
    help = "Retrain a model in the foreground, as the admin's Retrain button does on a worker."

    def add_arguments(self, parser: CommandParser) -> None:
        kinds = parser.add_subparsers(dest="kind", required=True)
        for name, kind in registry.MODEL_KINDS.items():
            options = kinds.add_parser(name, help=kind.description)
            subject = f"--{kind.subject._meta.model_name}"
            options.add_argument(subject, dest="slug", required=True, metavar="SLUG")
            options.add_argument("--preset", help="the list of features to train with")

    def handle(self, *, kind: str, slug: str, preset: str | None, **options: Any) -> None:
        subject = by_slug(registry.MODEL_KINDS[kind].subject, slug)
        refuse_if_archived(subject)
        predictor = Predictor.objects.of(subject, kind)
        job = training.retrain(predictor, preset=preset, by=None, send=False)
        with progress_bar() as report:
            jobs.run(job.pk, report)
            job.refresh_from_db()
            if job.state == Job.State.FAILED:
                raise CommandError(job.error)
        if job.version is None:
            raise CommandError(f"A worker is already training this model, as job {job.pk}.")
        # With no site running, nothing else would score with the new version.
        kinds = [name for name, kind in registry.JOBS.items() if kind.completes_training]
        with progress_bar() as report:
            failed = jobs.finish(
                predictor.jobs.filter(kind__in=kinds),
                lambda done: report("Scoring", done),
                is_fatal=lambda _: False,  # The version is stored, so all else can be scored.
            )
        self._print(training.figures_of(job.version))
        self.say(f"{job.version} is {'live' if job.version.is_live else 'not live'}.")
        if job.version.held_back:
            self.say(job.version.held_back)
        for waiting in predictor.jobs.filter(state=Job.State.QUEUED):
            self.say(f"{waiting} is left for the workers of `serve`.")
        if failed:
            raise CommandError(" ".join(dict.fromkeys(failure.error for failure in failed)))

    def _print(self, figures: Figures) -> None:
        self.print_table(figures.overall)
        for table in figures.tables:
            rows = [
                [name, *cells, *[TOO_FEW, *[""] * untold][:untold]]
                for name, cells, untold in table.rows
            ]
            self.stdout.write("")
            self.print_table([table.headings, *rows])
        for warning in figures.warnings:
            self.stdout.write(f"\nWarning: {warning}")
