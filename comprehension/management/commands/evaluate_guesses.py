from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError, CommandParser

from comprehension.engine.presets import DEFAULT_PRESET, PRESETS
from comprehension.engine.puzzle import ANONYMOUS, Example
from comprehension.engine.splits import HOLD_OUTS, CannotSplit, splits
from comprehension.engine.word_guesses import GuessLog
from comprehension.examples import course_english, course_examples
from comprehension.guess_files import read_guesses
from lms.management.base import FileCommand, by_slug, figure, progress_bar, whole_number
from lms.models import Course
from lms.schema import migrate

if TYPE_CHECKING:
    from comprehension.engine.evaluation import Tables


class Command(FileCommand):
    help = "Print the paper's Tables 1 to 3 for a file of guesses or for a course's own play."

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

    def handle(self, *, file: Path | None, folds: int, preset: str, **options: Any) -> None:
        from comprehension.engine.evaluation import evaluate

        if file:
            examples, english = GuessLog(read_guesses(file, with_guesses=True)).examples, []
            hold_out = options["hold_out"] or _default_for_file(examples, folds)
        else:
            migrate()
            course = by_slug(Course, options["course"])
            examples, english = course_examples(course), course_english(course)
            hold_out = options["hold_out"] or "later"
            if course.has_simulated_learners:
                self.stdout.write("This course has simulated learners.")
        try:
            parts = splits(examples, hold_out, folds, options["seed"])
        except CannotSplit as problem:
            raise CommandError(str(problem)) from problem
        with progress_bar() as report:
            tables = evaluate(parts, PRESETS[preset], english, lambda n: report("Evaluating", n))
        method = "later HITs" if hold_out == "later" else f"{hold_out}, in {folds} folds"
        self.stdout.write(
            f"Preset {preset}, holding out {method}: {tables.basic['guesses']:,} guesses."
        )
        self._print(tables)

    def _print(self, tables: "Tables") -> None:
        models = {"Basic": tables.basic, "User-adapted": tables.user_adapted}
        for title, form, columns in [
            (
                "Table 1. Recall of non-blank guesses, as typed",
                ".1%",
                {f"recall@{depth}": f"recall_at_{depth}" for depth in (1, 25, 50)},
            ),
            (
                "Table 2. Quality correlation",
                ".3f",
                {"expected": "expected_qc", "1-best": "best_qc"},
            ),
            ("Share right", ".1%", {"predicted": "predicted_share_right", "true": "share_right"}),
        ]:
            self.stdout.write(f"\n{title}")
            rows = [
                [name, *(figure(summary[key], form) for key in columns.values())]
                for name, summary in models.items()
            ]
            self.print_table([["Model", *columns], *rows])

        self.stdout.write("\nTable 3. Quality correlation without a feature group (* p < 0.05)")
        rows = [
            [
                removed.capitalize(),
                *(
                    figure(summary[key], ".3f") + ("*" if tables.matters(removed, key) else " ")
                    for key in ("expected_qc", "best_qc")
                ),
            ]
            for removed, summary in tables.ablations.items()
        ]
        self.print_table([["Removed", "expected ", "1-best "], *rows])


def _default_for_file(examples: list[Example], folds: int) -> str:
    learners = {example.puzzle.learner for example in examples}
    return "learners" if ANONYMOUS not in learners and len(learners) >= folds else "words"
