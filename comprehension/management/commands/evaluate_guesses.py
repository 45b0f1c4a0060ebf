from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from comprehension.engine.presets import DEFAULT_PRESET, PRESETS
from comprehension.engine.splits import HOLD_OUTS, CannotSplit
from comprehension.evaluation_tables import STAR, tables
from comprehension.examples import course_examples
from comprehension.guess_files import read_guesses
from lms.management.base import FileCommand, by_slug, progress_bar, whole_number
from lms.models import Course
from lms.schema import migrate


class Command(FileCommand):
    help = (
        "Print the paper's Tables 1 to 3, and calibration, for a file of guesses or for a course's "
        "own play."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("file", type=Path, nargs="?", help="as for predict_guesses --train")
        source.add_argument("--course", metavar="SLUG")
        parser.add_argument(
            "--hold-out",
            choices=HOLD_OUTS,
            help="default: for a course, each learner's later HITs; for a file, learners if it "
            "names enough, and otherwise words",
        )
        parser.add_argument("--folds", type=whole_number(2, 100), default=5)
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET)

    def handle(
        self, *, file: Path | None, folds: int, seed: int, preset: str, **options: Any
    ) -> None:
        from comprehension.evaluation import evaluate_course
        from comprehension.file_models import evaluate_rows
        from comprehension.training import MIN_GUESSES_TO_REPORT

        if file:
            rows = read_guesses(file, with_guesses=True)
            learners = {row.learner for row in rows}
            has_enough = all(learners) and len(learners) >= folds
            hold_out = options["hold_out"] or ("learners" if has_enough else "words")
        else:
            migrate()
            course, hold_out = by_slug(Course, options["course"]), options["hold_out"] or "later"
            if course.has_simulated_learners:
                self.stdout.write("This course has simulated learners.")
        try:
            with progress_bar() as report:
                how = preset, report, hold_out, folds, seed
                results = (
                    evaluate_rows(rows, *how)
                    if file
                    else evaluate_course(course, course_examples(course), *how)
                )
        except CannotSplit as problem:
            raise CommandError(str(problem)) from problem
        method = "later HITs" if hold_out == "later" else f"{hold_out}, in {folds} folds"
        self.stdout.write(
            f"Preset {preset}, holding out {method}: {results['basic']['guesses']:,} guesses."
        )
        if results["basic"]["guesses"] < MIN_GUESSES_TO_REPORT:
            self.stdout.write("That is too few for these figures to be relied on.")
        for table in tables(results):
            self.stdout.write(f"\n{table.title}")
            self.print_table([table.headings, *table.rows])
        self.stdout.write(f"\n{STAR}")
