import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from comprehension.engine.presets import DEFAULT_PRESET, PRESETS
from comprehension.guess_files import read_guesses
from lms.management.base import FileCommand, progress_bar

TOP = 50


class Command(FileCommand):
    help = (
        "Learn from one table of guesses and predict another's, as a JSON line a row. "
        "Columns: learner, foreign, reference, guess, and optionally ipa and context."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the rows to predict; needs no guess column")
        parser.add_argument("--train", type=Path, required=True, metavar="FILE")
        parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET)

    def handle(self, *, file: Path, train: Path, preset: str, **options: Any) -> None:
        from comprehension.file_models import predict_rows

        rows, lines = read_guesses(file, with_guesses=False), {}
        known = read_guesses(train, with_guesses=True)
        with progress_bar() as report:
            for index, prediction in predict_rows(rows, known, preset, report):
                top = [[word, _rounded(chance)] for word, chance in prediction.top(TOP)]
                lines[index] = json.dumps({"top": top, "p_correct": _rounded(prediction.p_correct)})
        for index in range(len(rows)):
            self.stdout.write(lines[index])


def _rounded(chance: float | None) -> float | None:
    return None if chance is None else float(f"{chance:.5g}")
