import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from essays import essay_files
from essays.analyses import analyse_texts
from essays.engine import model as engine
from essays.engine.analysis import Analysis
from essays.engine.appraisal import Appraisal, Script, appraise
from essays.engine.parsing import why_too_long
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.engine.targets import OVERALL, why_too_few
from essays.essay_files import MarkColumn
from essays.ranking import ranks_of
from lms.management.base import FileCommand, progress_bar
from lms.tables import Row, spreadsheet_text

_HEADINGS = ("id", "rank", "score", "low", "high", "flags")
_EXPLANATIONS = ("reasons", "coherence", "weak_transitions", "mark_next")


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
        parser.add_argument(
            "--labels", type=essay_files.label_list, default=(), help=essay_files.LABELS_HELP
        )
        parser.add_argument(
            "--prompt", default="", help="the task, for essays with none in a prompt column"
        )
        parser.add_argument(
            "--explain",
            action="store_true",
            help="add columns for reasons, coherence and the order to mark in",
        )
        parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET)

    def handle(
        self, *, file: Path, train: Path | None, target: list[str] | None, **options: Any
    ) -> None:
        if (target or options["labels"]) and not train:
            raise CommandError("--target and --labels describe the --train file, so give one.")
        if why_too_long(options["prompt"]):
            raise CommandError("The prompt is longer than an essay may be.")
        targets = list(dict.fromkeys(target or ["score"]))
        rows = essay_files.read_essays(file, ["id"])
        ids = [row.required("id") for row in rows]
        examples = essay_files.read_marked(train, targets) if train else []
        columns = _mark_columns(examples, targets, options["labels"]) if train else {}
        appraisals = _appraisals(rows, examples, columns, options["prompt"], options["preset"])

        explained = _EXPLANATIONS if options["explain"] else ()
        # A further target named "score" would otherwise repeat a heading.
        taken = (*_HEADINGS, *explained)
        further = [f"{name}_target" if name.lower() in taken else name for name in targets[1:]]
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow([*_HEADINGS, *map(spreadsheet_text, further), *explained])
        for row, rank, appraisal in zip(rows, _ranks(appraisals), appraisals, strict=True):
            cells = [spreadsheet_text(row["id"]), rank, *_results(appraisal, columns)]
            writer.writerow(cells + (_explanations(appraisal, row["text"]) if explained else []))
        queue = sorted(
            (a.priority, name) for name, a in zip(ids, appraisals, strict=True) if a.priority
        )
        if queue:
            self.say(f"Mark these next: {', '.join(name for _, name in queue)}")


def _mark_columns(
    examples: Sequence[Row], targets: Sequence[str], labels: Sequence[str]
) -> dict[str, MarkColumn]:
    """By the name that the model knows each by. Checked before the slow reading begins."""
    columns: dict[str, MarkColumn] = {}
    for target in targets:
        column = essay_files.marks_in(examples, target, labels)
        if problem := why_too_few(column.values):
            raise CommandError(f"In the column “{target}”: {problem}")
        columns[target if columns else OVERALL] = column
    return columns


def _appraisals(
    rows: Sequence[Row],
    examples: Sequence[Row],
    columns: dict[str, MarkColumn],
    prompt: str,
    preset: str,
) -> list[Appraisal]:
    essays, marked = essay_files.trimmed(rows, prompt), essay_files.trimmed(examples, prompt)
    with progress_bar() as report:
        texts = [essay.text for essay in (*marked, *essays)]
        analyses = analyse_texts(texts, lambda done: report("Reading essays", 0.9 * done))
        known, unknown = analyses[: len(marked)], analyses[len(marked) :]
        report("Ranking", 0.9)
        model = (
            _train(known, columns, essay_files.authors_of(examples), preset) if columns else None
        )
        return appraise(list(map(Script, essays, unknown)), model, known)


def _train(
    analyses: Sequence[Analysis],
    columns: dict[str, MarkColumn],
    authors: Sequence[str],
    preset: str,
) -> engine.EssayModel:
    marks = {name: column.values.tolist() for name, column in columns.items()}
    return engine.train(analyses, marks.pop(OVERALL), criteria=marks, preset=preset, groups=authors)


def _ranks(appraisals: Sequence[Appraisal]) -> list[int]:
    """Flagged essays share the last place."""
    scores = [a.estimates[OVERALL].score if a.estimates else a.standing for a in appraisals]
    last = 1 + sum(score is not None for score in scores)
    return [rank or last for rank in ranks_of(scores)]


def _results(appraisal: Appraisal, columns: dict[str, MarkColumn]) -> list[str]:
    if appraisal.flags:
        return ["", "", "", "; ".join(appraisal.flags), *[""] * (len(columns) - 1)]
    if not columns:
        return [f"{appraisal.standing:.4f}", "", "", ""]
    first, *further = (column.cells(appraisal.estimates[name]) for name, column in columns.items())
    return [*first, "", *(score for score, _, _ in further)]


def _explanations(appraisal: Appraisal, text: str) -> list[str]:
    value, weakest = appraisal.coherence or (None, ())
    return [
        " ".join(reason.text for reason in appraisal.reasons),
        "" if value is None else f"{value:.2f}",
        spreadsheet_text(" | ".join(text[start:end] for start, end in weakest)),
        str(appraisal.priority or ""),
    ]
