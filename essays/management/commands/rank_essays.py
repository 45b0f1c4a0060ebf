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
from lms.tables import Row, spreadsheet_text

_HEADINGS = ("id", "rank", "score", "low", "high", "flags")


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
        columns = _scores(
            [row for row in rows if row["text"]], examples, targets, options["preset"]
        )

        # A further target named "score" would otherwise repeat a heading.
        further = [f"{name}_target" if name.lower() in _HEADINGS else name for name in targets[1:]]
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow([*_HEADINGS, *map(spreadsheet_text, further)])
        scored, last_rank = zip(ranks_of(columns[0]), *columns, strict=True), len(columns[0]) + 1
        for essay_id, row in zip(ids, rows, strict=True):
            if row["text"]:
                rank, *scores = next(scored)
                first, *others = (f"{score:.4f}" for score in scores)
                writer.writerow([essay_id, rank, first, "", "", "", *others])
            else:
                writer.writerow([essay_id, last_rank, "", "", "", "no text", *[""] * len(further)])


def _scores(
    essays: Sequence[Row], examples: Sequence[Row], targets: Sequence[str], preset: str
) -> list[list[float]]:
    """A column for each target."""
    marks, authors = [marks_in(examples, name) for name in targets], authors_of(examples)
    with progress_bar() as report:
        texts = [row["text"] for row in (*examples, *essays)]
        analyses = analyse_texts(texts, lambda done: report("Reading essays", 0.8 * done))
        unmarked = analyses[len(examples) :]
        if not examples:
            return [standing(unmarked).tolist()]
        columns: list[list[float]] = []
        for known in marks:
            report("Training", 0.8 + 0.2 * len(columns) / len(targets))
            columns.append(_train(analyses, known, authors, preset).score(unmarked).tolist())
        return columns


def _train(
    analyses: Sequence[Analysis], marks: dict[int, float], authors: Sequence[str], preset: str
) -> engine.EssayModel:
    marked, groups = [analyses[row] for row in marks], [authors[row] for row in marks]
    try:
        return engine.train(marked, list(marks.values()), preset=preset, groups=groups)
    except engine.TooLittleData as problem:
        raise CommandError(str(problem)) from problem
