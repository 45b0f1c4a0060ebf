from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from essays.analyses import analyse_texts
from essays.engine.evaluation import Progress, feature_table
from essays.engine.gaming.flags import fit_to_learn_from
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.engine.targets import TooLittleData
from essays.essay_files import LABELS_HELP, authors_of, label_list, marks_in, read_marked, trimmed
from essays.models import Essay, Scale
from essays.training import MarkedEssays, marked_essays
from lms.management.base import FileCommand, by_slug, figure, progress_bar, whole_number
from lms.models import Course
from lms.schema import migrate


class Command(FileCommand):
    help = "Print the paper's cross-validation table for a file, a scale or a course."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "file", type=Path, nargs="?", help="columns text and score; learner keeps folds apart"
        )
        source.add_argument("--scale", metavar="SLUG")
        source.add_argument("--course", metavar="SLUG")
        parser.add_argument("--target", default="score", metavar="COLUMN", help="the file's marks")
        parser.add_argument("--labels", type=label_list, default=(), help=LABELS_HELP)
        parser.add_argument("--folds", type=whole_number(2, 100), default=5)
        parser.add_argument("--seed", type=whole_number(0, 2**32 - 1), default=0)
        parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET)

    def handle(self, *, folds: int, seed: int, preset: str, **options: Any) -> None:
        with progress_bar() as report:
            data = _read(options, lambda done: report("Reading essays", 0.5 * done))
            try:
                table = feature_table(
                    data.analyses,
                    data.marks,
                    preset=preset,
                    groups=data.authors,
                    folds=folds,
                    seed=seed,
                    progress=lambda done: report("Cross-validating", 0.5 + 0.5 * done),
                )
            except TooLittleData as problem:
                raise CommandError(str(problem)) from problem
        if data.left_out:
            self.say(f"Marked essays that are flagged, and so left out: {data.left_out}.")
        self.stdout.write(
            f"{folds}-fold cross-validation on {len(data.marks):,} marked essays.\n\n"
        )
        rows = [
            [
                row.label,
                *(figure(value, ".3f") for value in (row.pearson, row.spearman)),
                *(figure(value, ".3f") for value in (row.pearson_p_value, row.spearman_p_value)),
                *(figure(value, ".3f") for value in (row.paper_pearson, row.paper_spearman)),
            ]
            for row in table
        ]
        headings = ["Features", "Pearson", "Spearman", "p(r)", "p(rho)", "paper r", "paper rho"]
        self.print_table([headings, *rows])
        self.stdout.write(
            "\nEach row adds to the baseline, and p tests its correlation against the baseline's.\n"
            "The paper's figures are for the FCE scripts of 2000."
        )


def _read(options: dict[str, Any], progress: Progress) -> MarkedEssays:
    if options["file"]:
        rows = read_marked(options["file"], [options["target"]])
        marks = marks_in(rows, options["target"], options["labels"]).values.tolist()
        texts = trimmed(rows)
        analyses = analyse_texts([essay.text for essay in texts], progress)
        sound, authors = fit_to_learn_from(texts, analyses), authors_of(rows)
        return MarkedEssays(
            sound,
            [analyses[n] for n in sound],
            [marks[n] for n in sound],
            [authors[n] for n in sound],
            left_out=len(rows) - len(sound),
        )
    migrate()
    if options["scale"]:
        essays = Essay.objects.filter(assignment__scale=by_slug(Scale, options["scale"]))
    else:
        essays = Essay.objects.filter(assignment__course=by_slug(Course, options["course"]))
        if essays.filter(mark__isnull=False).values("assignment__scale").distinct().count() > 1:
            raise CommandError("This course marks on several scales. Choose one with --scale.")
    return marked_essays(essays, progress)
