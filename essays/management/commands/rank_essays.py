import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from essays.analyses import analyse_texts
from essays.engine import model as engine
from essays.engine.analysis import Analysis
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.engine.standing import standing
from essays.essay_files import authors_of, marks_in, read_essays
from essays.ranking import ranks_of
from lms.management.base import FileCommand, progress_bar
from lms.tables import spreadsheet_text


class Command(FileCommand):
    help = "Rank a table of essays with columns id and text. Prints CSV in the file's order."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--train",
            type=Path,
            metavar="FILE",
            help="marked essays; without them, the score is only a relative standing",
        )
        parser.add_argument(
            "--target",
            action="append",
            metavar="COLUMN",
            help="the training column to predict (default: score); repeat for more",
        )
        parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET)

    def handle(
        self, *, file: Path, train: Path | None, target: list[str] | None, **options: Any
    ) -> None:
        if target and not train:
            raise CommandError("--target names a column of the --train file, so give one.")
        targets = list(dict.fromkeys(target or ["score"]))
        rows = read_essays(file, ["id"])
        ids = [spreadsheet_text(row.required("id")) for row in rows]
        examples = read_essays(train, targets) if train else []
        marks, authors = [marks_in(examples, name) for name in targets], authors_of(examples)

        with progress_bar() as report:
            texts = [row["text"] for row in (*examples, *rows)]
            analyses = analyse_texts(texts, lambda done: report("Reading essays", 0.8 * done))
            unmarked = analyses[len(examples) :]
            columns = [] if train else [standing(unmarked).tolist()]
            for known in marks if train else []:
                report("Training", 0.8 + 0.2 * len(columns) / len(targets))
                model = _train(analyses, known, authors, options["preset"])
                columns.append(model.score(unmarked).tolist())

        # A further target named "score" would otherwise repeat a heading.
        headings = [name + "_target" * (name.lower() in _HEADINGS) for name in targets[1:]]
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow([*_HEADINGS, *map(spreadsheet_text, headings)])
        for essay_id, rank, *scores in zip(ids, ranks_of(columns[0]), *columns, strict=True):
            first, *others = (f"{score:.4f}" for score in scores)
            writer.writerow([essay_id, rank, first, "", "", "", *others])


_HEADINGS = ("id", "rank", "score", "low", "high", "flags")


def _train(
    analyses: Sequence[Analysis], marks: dict[int, float], authors: Sequence[str], preset: str
) -> engine.EssayModel:
    marked, groups = [analyses[row] for row in marks], [authors[row] for row in marks]
    try:
        return engine.train(marked, list(marks.values()), preset=preset, groups=groups)
    except engine.TooLittleData as problem:
        raise CommandError(str(problem)) from problem
